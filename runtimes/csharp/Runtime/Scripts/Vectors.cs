// The vectors of scripts, as the game sees them. They only carry values, since each engine has vectors of its own.
#nullable enable
using System;

namespace Gamebake
{
    /// <summary>A script's <c>Vec2</c>.</summary>
    public readonly struct Vec2 : IEquatable<Vec2>
    {
        public Vec2(double x, double y) => (X, Y) = (x, y);

        public double X { get; }

        public double Y { get; }

        public static bool operator ==(Vec2 left, Vec2 right) => left.X == right.X && left.Y == right.Y;

        public static bool operator !=(Vec2 left, Vec2 right) => !(left == right);

        public void Deconstruct(out double x, out double y) => (x, y) = (X, Y);

        public bool Equals(Vec2 other) => (X, Y).Equals((other.X, other.Y));

        public override bool Equals(object? obj) => obj is Vec2 other && Equals(other);

        public override int GetHashCode() => (X, Y).GetHashCode();

        /// <summary>Returns the vector as a script prints it.</summary>
        public override string ToString() => new Scripts.Vector(2, X, Y, 0).ToString();
    }

    /// <summary>A script's <c>Vec3</c>.</summary>
    public readonly struct Vec3 : IEquatable<Vec3>
    {
        public Vec3(double x, double y, double z) => (X, Y, Z) = (x, y, z);

        public double X { get; }

        public double Y { get; }

        public double Z { get; }

        public static bool operator ==(Vec3 left, Vec3 right) =>
            left.X == right.X && left.Y == right.Y && left.Z == right.Z;

        public static bool operator !=(Vec3 left, Vec3 right) => !(left == right);

        public void Deconstruct(out double x, out double y, out double z) => (x, y, z) = (X, Y, Z);

        public bool Equals(Vec3 other) => (X, Y, Z).Equals((other.X, other.Y, other.Z));

        public override bool Equals(object? obj) => obj is Vec3 other && Equals(other);

        public override int GetHashCode() => (X, Y, Z).GetHashCode();

        /// <summary>Returns the vector as a script prints it.</summary>
        public override string ToString() => new Scripts.Vector(3, X, Y, Z).ToString();
    }
}
