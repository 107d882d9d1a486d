// Lets a live link's reload carry changed initial values into a running world: a variable that still has its old
// initial value gets the new one. Entities do not remember what their variables started as, since that would slow every
// spawn. The values are computed again instead, on a scratch entity, by the initialisers that have no effects.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Gamebake.Scripts
{
    // The initial value of each variable of a scope, without those whose initialisers have effects or fail.
    using Computed = Dictionary<Variable, Boxed>;

    internal sealed class InitialValues
    {
        private readonly Machine machine;
        private readonly Dictionary<(Entity, string), (Scope Values, Computed Initial)> oldScopes =
            new Dictionary<(Entity, string), (Scope, Computed)>();

        /// <summary>The initial values of a top level are the same for all of a script's entities.</summary>
        private readonly Dictionary<ScopeDefinition, Computed> computedTops =
            new Dictionary<ScopeDefinition, Computed>();
        private readonly Dictionary<Variable, HashSet<Variable>?> inputs =
            new Dictionary<Variable, HashSet<Variable>?>();

        /// <summary>Computes the old initial values, so the machine must still have its old library.</summary>
        public InitialValues(Machine machine)
        {
            this.machine = machine;
            foreach (Entity entity in machine.Population.ById.Values)
            {
                oldScopes[(entity, "")] = (entity.Variables, Of(entity, entity.Program.Top));
                if (entity.Scope is Scope scope)
                {
                    oldScopes[(entity, scope.Definition.Name)] = (scope, Of(entity, scope.Definition));
                }
            }

            // An unchanged script keeps its definitions, but the content that it reads may change.
            computedTops.Clear();
        }

        /// <summary>A message for each changed initialiser that running entities could not follow.</summary>
        public List<string> Warnings { get; } = new List<string>();

        /// <summary>Updates the variables of a reloaded entity's top level or current state.</summary>
        public void Follow(Entity entity, Scope scope)
        {
            if (!oldScopes.TryGetValue((entity, scope.Definition.Name), out (Scope Values, Computed Initial) old))
            {
                return;
            }

            Computed initial = Of(entity, scope.Definition);
            foreach (Variable variable in scope.Definition.Variables)
            {
                Variable? before = old.Values.Definition.FindVariable(variable.Name);
                if (before is null || !before.Type.Is(variable.Type)) continue;
                if (scope == entity.Variables
                    && (entity.IsSupplied(variable.Name) || entity.Uninitialised.Contains(variable)))
                {
                    continue;
                }

                bool wasKnown = old.Initial.TryGetValue(before, out Boxed from);
                if (wasKnown && !old.Values[before].IsSameAs(from)) continue;
                if (wasKnown && initial.TryGetValue(variable, out Boxed to))
                {
                    if (!from.IsSameAs(to)) scope[variable] = machine.Memory.NoteStore(to.Shared());
                }
                else if (before.Initialiser?.Hash != variable.Initialiser?.Hash)
                {
                    Warn(entity, scope.Definition.Qualify(variable.Name));
                }
            }
        }

        private void Warn(Entity entity, string name)
        {
            string warning = $"{entity.Script}: the variable {name} keeps its value until it is next initialised, "
                + "since its old or new initial value cannot be computed apart from the running game";
            if (!Warnings.Contains(warning)) Warnings.Add(warning);
        }

        /// <summary>
        /// Returns a scope's initial values. Those of a state may depend on the top level as it is now.
        /// </summary>
        private Computed Of(Entity entity, ScopeDefinition definition)
        {
            if (computedTops.TryGetValue(definition, out Computed? computed)) return computed;
            computed = new Computed();
            var scope = new Scope(definition, new double[definition.Layout.NumberCount], 0);
            var scratch =
                new Entity(machine, entity.Id) { Program = entity.Program, IsRunning = true, Variables = scope };
            if (definition == entity.Program.Top) computedTops[definition] = computed;
            else (scratch.Variables, scratch.Scope) = (entity.Variables, scope);
            foreach (Variable variable in definition.Variables)
            {
                if (!inputs.TryGetValue(variable, out HashSet<Variable>? read))
                {
                    inputs[variable] = read = Effects.InputsOf(variable);
                }

                if (read is null
                    || read.Any(each => !computed.ContainsKey(each) && definition.FindVariable(each.Name) == each))
                {
                    continue;
                }

                if (variable.Initialiser is null || TryToRun(scratch, variable.Initialiser))
                {
                    computed[variable] = scope[variable];
                }
            }

            return computed;
        }

        /// <summary>Runs an initialiser, and returns whether it ended. A fault here is not the game's error.</summary>
        private bool TryToRun(Entity scratch, Routine initialiser)
        {
            int floor = machine.Stack.Depth;
            machine.Meter.StartBudget();
            try
            {
                machine.Stack.Open(initialiser, scratch.Scope);
                Interpreter.Execute(machine, scratch, floor);
                return true;
            }
            catch (Exception)
            {
                return false;
            }
            finally
            {
                machine.Stack.Depth = floor;
            }
        }
    }
}
