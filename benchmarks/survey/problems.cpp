// Each kernel's launch. Both heddle's compiler and DPC++ build this file.
#include "problems.hpp"

#include "fields.hpp"
#include "particles.hpp"

namespace bench::survey {
namespace {

using api::range;

constexpr int box = 12, patches = 16, tracks = 100'000, pond = 1000, lattices = 256;
constexpr int transforms = 2048, lines = 2048, elements = 4096, rows = row_count / 2;

template <class Kernel>
void run(auto groups, auto size, auto... args) {
  launch<typename Kernel::local>(groups, size, Kernel{}, args...);
}

constexpr std::array<problem, 10> all{{
    {"lennard_jones", 3 * 64 * box * box * box, 1e-4F,
     [](input in, float* out) {
       run<lennard_jones>(range<1>{box * box * box}, range<1>{64}, in.reals, in.offsets, box, out);
     }},
    {"deposit_charge", (16 * patches + 1) * (16 * patches + 1), 1e-5F,
     [](input in, float* out) {
       run<deposit_charge>(range<1>{patches * patches}, range<1>{128}, in.reals, std::size_t{1500}, patches, out);
     }},
    {"photon_transport", photon_transport::bins, 2e-3F,  // rounding sends a few photons another way
     [](input, float* out) { run<photon_transport>(range<1>{2048}, fixed<128>, 8.F, 0.9F, out); }},
    {"kalman_fit", 4 * tracks, 1e-3F,
     [](input in, float* out) {
       launch<char>(range<1>{tracks / 64 + 1}, fixed<64>, kalman_fit{}, in.reals, in.offsets, unsigned{tracks}, out);
     }},
    {"sparse_jacobi", rows, 1e-5F,
     [](input in, float* out) {
       launch<char>(range<1>{rows / 64}, fixed<256>, sparse_jacobi{}, in.offsets, in.columns, in.reals, in.reals, out);
     }},
    {"shallow_water", 3 * pond * pond, 1e-5F,
     [](input in, float* out) {
       constexpr std::size_t tiles = pond / shallow_water::inner + 1;
       run<shallow_water>(range<2>{tiles, tiles}, fixed<16, 16>, in.reals, pond, 0.01F, out);
     }},
    {"ising", lattices, 0,
     [](input, float* out) {
       run<ising>(range<2>{lattices, 1}, range<2>{24, 12}, 20, 738'900'000U, 127'100'000U, out);
     }},
    {"batched_fft", 1024 * transforms, 1e-4F,
     [](input in, float* out) { run<batched_fft>(range<1>{transforms}, range<1>{256}, in.reals, out); }},
    {"cyclic_reduction", 200 * lines, 1e-5F,
     [](input in, float* out) {
       run<cyclic_reduction>(range<1>{lines}, range<1>{200}, in.reals, in.reals + real_count / 2, out);
     }},
    {"spectral_element", 216 * elements, 1e-5F,
     [](input in, float* out) {
       run<spectral_element>(range<3>{elements, 1, 1}, fixed<6, 6, 6>, in.reals, in.reals, in.reals + 1000, out);
     }},
}};

}  // namespace

const std::array<problem, 10>* survey_problems() { return &all; }

}  // namespace bench::survey
