// The instruction set. scripts/opcodes.js writes this file from src/runtime/format/bytecode/opcodes.ts.
// docs/specification/bytecode.md says what each instruction means.
#nullable enable

namespace Gamebake.Scripts
{
    // Inside the namespace, these names win over those that a game imports globally, such as System.Type.
    using static OperandKind;

    internal enum Op
    {
        Constant = 0, // A: to, B: value
        Move = 1, // A: to, B: from
        Add = 2, // A: to, B: x, C: y
        Subtract = 3, // A: to, B: x, C: y
        Multiply = 4, // A: to, B: x, C: y
        Divide = 5, // A: to, B: x, C: y
        Remainder = 6, // A: to, B: x, C: y
        AddConstant = 7, // A: to, B: x, C: y
        MultiplyByConstant = 8, // A: to, B: x, C: y
        RemainderByConstant = 9, // A: to, B: x, C: y
        Negate = 10, // A: to, B: x
        Not = 11, // A: to, B: x
        Less = 12, // A: to, B: x, C: y
        LessOrEqual = 13, // A: to, B: x, C: y
        Equal = 14, // A: to, B: x, C: y
        Maths = 15, // A: to, B: x, C: y, D: which
        MoveVector = 16, // A: to, B: from, C: width
        MakeVector = 17, // A: to, B: x, C: y, D: z, E: width
        AddVectors = 18, // A: to, B: u, C: v, D: width
        SubtractVectors = 19, // A: to, B: u, C: v, D: width
        MultiplyVectors = 20, // A: to, B: u, C: v, D: width
        Scale = 21, // A: to, B: u, C: factor, D: width
        DivideVector = 22, // A: to, B: u, C: divisor, D: width
        Dot = 23, // A: to, B: u, C: v, D: width
        Length = 24, // A: to, B: u, C: width
        Normalize = 25, // A: to, B: u, C: width
        Cross = 26, // A: to, B: u, C: v, D: width
        EqualVectors = 27, // A: to, B: u, C: v, D: width
        GetOwn = 28, // A: to, B: variable, C: width
        SetOwn = 29, // A: variable, B: from, C: width
        GetOwnRef = 30, // A: to, B: variable
        SetOwnRef = 31, // A: variable, B: from
        GetState = 32, // A: to, B: variable, C: width
        SetState = 33, // A: variable, B: from, C: width
        GetStateRef = 34, // A: to, B: variable
        SetStateRef = 35, // A: variable, B: from
        Jump = 36, // A: target
        Loop = 37, // A: target
        JumpIf = 38, // A: condition, B: target
        JumpUnless = 39, // A: condition, B: target
        JumpUnlessLess = 40, // A: x, B: y, C: target
        JumpUnlessLessOrEqual = 41, // A: x, B: y, C: target
        JumpUnlessEqual = 42, // A: x, B: y, C: target
        JumpUnlessBelow = 43, // A: x, B: y, C: target
        JumpUnlessAbove = 44, // A: x, B: y, C: target
        Call = 45, // A: callee, B: numberBase, C: refBase
        Dispatch = 46, // A: site
        Return = 47,
        Send = 48, // A: site, B: entity
        Broadcast = 49, // A: site
        Native = 50, // A: site, B: entity
        AwaitNative = 51, // A: site
        ChangeState = 52, // A: state
        Wait = 53, // A: seconds
        Poll = 54,
        Text = 55, // A: to, B: value
        Null = 56, // A: to
        NoResult = 57, // A: to
        MoveRef = 58, // A: to, B: from
        Self = 59, // A: to
        Box = 60, // A: to, B: from, C: type
        Unbox = 61, // A: to, B: from, C: type
        ToText = 62, // A: to, B: from
        Join = 63, // A: to, B: left, C: right
        Same = 64, // A: to, B: left, C: right
        Truth = 65, // A: to, B: from
        Operate = 66, // A: to, B: left, C: right, D: operator
        NewList = 67, // A: to
        Share = 68, // A: to, B: from
        Count = 69, // A: to, B: list
        Item = 70, // A: to, B: list, C: index
        WithItem = 71, // A: to, B: list, C: index, D: item
        Append = 72, // A: to, B: list, C: item
        Remove = 73, // A: to, B: list, C: item
        RemoveAt = 74, // A: to, B: list, C: index
        Contains = 75, // A: to, B: list, C: item
        Asset = 76, // A: to, B: key, C: type
        Field = 77, // A: to, B: owner, C: name, D: type, E: targets
        Insist = 78, // A: to, B: from, C: member
        Member = 79, // A: to, B: owner, C: key
        WithMember = 80, // A: to, B: owner, C: key, D: value
        GetVariable = 81, // A: to, B: entity, C: name, D: type
        SetVariable = 82, // A: entity, B: from, C: name, D: type
        GetProperty = 83, // A: to, B: entity, C: name, D: type
        SetProperty = 84, // A: entity, B: from, C: name, D: type
        DeltaTime = 85, // A: to
        Now = 86, // A: to
        IsDue = 87, // A: to, B: time
        Random = 88, // A: to
        Print = 89, // A: text
        Spawn = 90, // A: to, B: key
        Destroy = 91, // A: entity
        Find = 92, // A: to, B: id
        AddMultiple = 93, // A: to, B: x, C: y, D: factor
        MultiplyAndAdd = 94, // A: to, B: x, C: factor, D: addend
        LoopWhileLess = 95, // A: x, B: y, C: target
        LoopWhileBelow = 96, // A: x, B: y, C: target
        Finish = 97,
        Finished = 98, // A: to, B: name
        Message = 99, // A: site, B: message
    }

    internal enum OperandKind
    {
        Number,
        Numbers,
        Ref,
        Value,
        EntityNumbers,
        EntityRef,
        StateNumbers,
        StateRef,
        NumberBase,
        RefBase,
        Width1to3,
        Width2to3,
        Width3,
        Constant,
        Text,
        Type,
        Function,
        CallSite,
        State,
        Maths,
        LaterOffset,
        AnyOffset,
    }

    internal enum MathsFunction
    {
        Abs,
        Sign,
        Floor,
        Ceil,
        Round,
        Min,
        Max,
        Sqrt,
        Pow,
        Exp,
        Log,
        Sin,
        Cos,
        Tan,
        Asin,
        Acos,
        Atan,
        Atan2,
    }

    internal static class OpCodes
    {
        /// <summary>The kinds of each opcode's operands, by its number.</summary>
        public static readonly OperandKind[][] Operands =
        {
            Kinds(Number, Constant), // Constant
            Kinds(Number, Number), // Move
            Kinds(Number, Number, Number), // Add
            Kinds(Number, Number, Number), // Subtract
            Kinds(Number, Number, Number), // Multiply
            Kinds(Number, Number, Number), // Divide
            Kinds(Number, Number, Number), // Remainder
            Kinds(Number, Number, Constant), // AddConstant
            Kinds(Number, Number, Constant), // MultiplyByConstant
            Kinds(Number, Number, Constant), // RemainderByConstant
            Kinds(Number, Number), // Negate
            Kinds(Number, Number), // Not
            Kinds(Number, Number, Number), // Less
            Kinds(Number, Number, Number), // LessOrEqual
            Kinds(Number, Number, Number), // Equal
            Kinds(Number, Number, Number, OperandKind.Maths), // Maths
            Kinds(Numbers, Numbers, Width2to3), // MoveVector
            Kinds(Numbers, Number, Number, Number, Width2to3), // MakeVector
            Kinds(Numbers, Numbers, Numbers, Width2to3), // AddVectors
            Kinds(Numbers, Numbers, Numbers, Width2to3), // SubtractVectors
            Kinds(Numbers, Numbers, Numbers, Width2to3), // MultiplyVectors
            Kinds(Numbers, Numbers, Number, Width2to3), // Scale
            Kinds(Numbers, Numbers, Number, Width2to3), // DivideVector
            Kinds(Number, Numbers, Numbers, Width2to3), // Dot
            Kinds(Number, Numbers, Width2to3), // Length
            Kinds(Numbers, Numbers, Width2to3), // Normalize
            Kinds(Numbers, Numbers, Numbers, Width3), // Cross
            Kinds(Number, Numbers, Numbers, Width2to3), // EqualVectors
            Kinds(Numbers, EntityNumbers, Width1to3), // GetOwn
            Kinds(EntityNumbers, Numbers, Width1to3), // SetOwn
            Kinds(Ref, EntityRef), // GetOwnRef
            Kinds(EntityRef, Ref), // SetOwnRef
            Kinds(Numbers, StateNumbers, Width1to3), // GetState
            Kinds(StateNumbers, Numbers, Width1to3), // SetState
            Kinds(Ref, StateRef), // GetStateRef
            Kinds(StateRef, Ref), // SetStateRef
            Kinds(LaterOffset), // Jump
            Kinds(AnyOffset), // Loop
            Kinds(Number, LaterOffset), // JumpIf
            Kinds(Number, LaterOffset), // JumpUnless
            Kinds(Number, Number, LaterOffset), // JumpUnlessLess
            Kinds(Number, Number, LaterOffset), // JumpUnlessLessOrEqual
            Kinds(Number, Number, LaterOffset), // JumpUnlessEqual
            Kinds(Number, Constant, LaterOffset), // JumpUnlessBelow
            Kinds(Number, Constant, LaterOffset), // JumpUnlessAbove
            Kinds(Function, NumberBase, RefBase), // Call
            Kinds(OperandKind.CallSite), // Dispatch
            Kinds(), // Return
            Kinds(OperandKind.CallSite, Ref), // Send
            Kinds(OperandKind.CallSite), // Broadcast
            Kinds(OperandKind.CallSite, Ref), // Native
            Kinds(OperandKind.CallSite), // AwaitNative
            Kinds(State), // ChangeState
            Kinds(Number), // Wait
            Kinds(), // Poll
            Kinds(Ref, Text), // Text
            Kinds(Ref), // Null
            Kinds(Ref), // NoResult
            Kinds(Ref, Ref), // MoveRef
            Kinds(Ref), // Self
            Kinds(Ref, Value, Type), // Box
            Kinds(Value, Ref, Type), // Unbox
            Kinds(Ref, Ref), // ToText
            Kinds(Ref, Ref, Ref), // Join
            Kinds(Number, Ref, Ref), // Same
            Kinds(Number, Ref), // Truth
            Kinds(Ref, Ref, Ref, Text), // Operate
            Kinds(Ref), // NewList
            Kinds(Ref, Ref), // Share
            Kinds(Number, Ref), // Count
            Kinds(Ref, Ref, Number), // Item
            Kinds(Ref, Ref, Number, Ref), // WithItem
            Kinds(Ref, Ref, Ref), // Append
            Kinds(Ref, Ref, Ref), // Remove
            Kinds(Ref, Ref, Number), // RemoveAt
            Kinds(Number, Ref, Ref), // Contains
            Kinds(Ref, Ref, Type), // Asset
            Kinds(Ref, Ref, Ref, Type, Text), // Field
            Kinds(Ref, Ref, Text), // Insist
            Kinds(Ref, Ref, Ref), // Member
            Kinds(Ref, Ref, Ref, Ref), // WithMember
            Kinds(Value, Ref, Text, Type), // GetVariable
            Kinds(Ref, Value, Text, Type), // SetVariable
            Kinds(Value, Ref, Text, Type), // GetProperty
            Kinds(Ref, Value, Text, Type), // SetProperty
            Kinds(Number), // DeltaTime
            Kinds(Number), // Now
            Kinds(Number, Number), // IsDue
            Kinds(Number), // Random
            Kinds(Ref), // Print
            Kinds(Ref, Ref), // Spawn
            Kinds(Ref), // Destroy
            Kinds(Ref, Ref), // Find
            Kinds(Number, Number, Number, Constant), // AddMultiple
            Kinds(Number, Number, Constant, Constant), // MultiplyAndAdd
            Kinds(Number, Number, AnyOffset), // LoopWhileLess
            Kinds(Number, Constant, AnyOffset), // LoopWhileBelow
            Kinds(), // Finish
            Kinds(Number, Text), // Finished
            Kinds(OperandKind.CallSite, Ref), // Message
        };

        /// <summary>The name of each maths function, by its number.</summary>
        public static readonly string[] MathsNames =
        {
            "Abs",
            "Sign",
            "Floor",
            "Ceil",
            "Round",
            "Min",
            "Max",
            "Sqrt",
            "Pow",
            "Exp",
            "Log",
            "Sin",
            "Cos",
            "Tan",
            "Asin",
            "Acos",
            "Atan",
            "Atan2",
        };

        private static OperandKind[] Kinds(params OperandKind[] kinds) => kinds;
    }
}
