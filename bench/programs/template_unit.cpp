// One template-heavy unit of a large program. inputs.py copies its object under many namespaces.
#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

void add_unit(long (*work)(int size));

namespace unit_0000
{

template <int N> struct Particle {
    long key;
    double state[N + 1];
    bool operator<(const Particle &other) const
    {
        return key < other.key;
    }
};

template <int N> __attribute__((noinline)) long step(int size)
{
    std::vector<Particle<N>> particles;
    for (long i = 0; i < size; i++)
        particles.push_back({i * 2654435761L % 1009, {1.0 * i}});
    std::stable_sort(particles.begin(), particles.end());

    std::map<long, std::shared_ptr<Particle<N>>> cells;
    std::unordered_map<std::string, Particle<N>> names;
    for (const auto &particle : particles) {
        cells.emplace(particle.key, std::make_shared<Particle<N>>(particle));
        names[std::to_string(particle.key)] = particle;
    }
    std::function<long(long, const Particle<N> &)> add = [](long sum, const Particle<N> &particle) {
        return sum + particle.key;
    };
    return std::accumulate(particles.begin(), particles.end(), cells.size() + names.size(), add);
}

template <int... N> long steps(int size, std::integer_sequence<int, N...>)
{
    return (step<N>(size) + ...);
}

long work(int size)
{
    return steps(size, std::make_integer_sequence<int, 8>());
}

const bool added = (add_unit(work), true);

} // namespace unit_0000
