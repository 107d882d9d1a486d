// A boxed Vec2 or Vec3. In number registers, a vector is only its components.
#nullable enable
using System;

namespace Gamebake.Scripts
{
    internal sealed class Vector
    {
        public static readonly Vector Zero2 = new Vector(2, 0, 0, 0);
        public static readonly Vector Zero3 = new Vector(3, 0, 0, 0);

        public Vector(int width, double x, double y, double z) => (Width, X, Y, Z) = (width, x, y, width == 3 ? z : 0);

        public int Width { get; }

        public double X { get; }

        public double Y { get; }

        public double Z { get; }

        public double this[int axis] => axis == 0 ? X : axis == 1 ? Y : Z;

        /// <summary>Makes a vector from a function that gives the component for each axis.</summary>
        public static Vector From(int width, Func<int, double> component) =>
            new Vector(width, component(0), component(1), width == 3 ? component(2) : 0);

        /// <summary>Returns the index of the component with that name, or -1 if the vector has none.</summary>
        public int AxisOf(string name) => name switch { "x" => 0, "y" => 1, "z" when Width == 3 => 2, _ => -1 };

        public Vector With(int axis, double value) => From(Width, each => each == axis ? value : this[each]);

        public override string ToString() =>
            $"({NumberText.Format(X)}, {NumberText.Format(Y)}{(Width == 3 ? ", " + NumberText.Format(Z) : "")})";
    }
}
