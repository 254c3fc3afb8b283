// Templates, lambdas and functions of the file's own, inlined into each other.
#include <array>

namespace physics
{
template <class Number> struct Grid {
    std::array<Number, 64> cells;

    template <class Work> Number sum(Work work) const
    {
        Number total = 0;
        for (Number cell : cells)
            total += work(cell);
        return total;
    }

    __attribute__((noinline)) bool operator<(const Grid &other) const
    {
        return cells < other.cells;
    }
};
} // namespace physics

namespace
{
struct Square {
    double operator()(double x) const
    {
        return x * x;
    }
};
} // namespace

physics::Grid<double> grid, other;

int main(int count, char **)
{
    double cubes = grid.sum([count](double x) { return x * x * x / count; });
    double sevenths = other.sum([count](double x) { return x / 7 - count; });
    return cubes + sevenths + grid.sum(Square()) > 0 || grid < other;
}
