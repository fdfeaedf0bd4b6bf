// The kernels that work on particles, tracks and sparse rows. None depends on the width of a sub-group.
#pragma once

#include "dialect.hpp"

namespace bench::survey {

/// Molecular dynamics: a group for each cell of a periodic box, which it stages its 27 neighbours for in turn.
struct lennard_jones {
  struct local {
    float x[64], y[64], z[64];
  };
  HEDDLE_FN void operator()(auto item, local* other, const float* position, const int* start, int side,
                            float* force) const {
    const int t = item.get_local_id(0), cell = item.get_group(0);
    const int cx = cell % side, cy = cell / side % side, cz = cell / (side * side);
    const int i = start[cell] + t;
    const bool present = i < start[cell + 1];
    float x = 0, y = 0, z = 0, fx = 0, fy = 0, fz = 0;
    if (present) x = position[3 * i], y = position[3 * i + 1], z = position[3 * i + 2];
    for (int n = 0; n < 27; ++n) {
      const int ox = n % 3 - 1, oy = n / 3 % 3 - 1, oz = n / 9 - 1;
      const int near = (((cz + oz + side) % side) * side + (cy + oy + side) % side) * side + (cx + ox + side) % side;
      const int first = start[near], count = start[near + 1] - first;
      if (t < count) {
        other->x[t] = position[3 * (first + t)] + ox;
        other->y[t] = position[3 * (first + t) + 1] + oy;
        other->z[t] = position[3 * (first + t) + 2] + oz;
      }
      api::group_barrier(item.get_group());
      for (int j = 0; present && j < count; ++j) {
        const float dx = x - other->x[j], dy = y - other->y[j], dz = z - other->z[j];
        const float r2 = dx * dx + dy * dy + dz * dz;
        if (r2 >= 1.F || first + j == i) continue;
        const float inverse = 0.1F / (r2 + 0.09F), sixth = inverse * inverse * inverse;
        const float f = 24.F * inverse * sixth * (2.F * sixth - 1.F);
        fx += f * dx, fy += f * dy, fz += f * dz;
      }
      api::group_barrier(item.get_group());
    }
    if (present) force[3 * i] = fx, force[3 * i + 1] = fy, force[3 * i + 2] = fz;
  }
};

/// Particle-in-cell: each group spreads its particles' charge over a patch, then adds the patch to the mesh.
struct deposit_charge {
  static constexpr int cells = 16, nodes = cells + 1;
  struct local {
    float rho[nodes * nodes];
  };
  HEDDLE_FN void operator()(auto item, local* patch, const float* xyq, std::size_t per_patch, int patches_across,
                            float* mesh) const {
    const std::size_t t = item.get_local_id(0), step = item.get_local_range(0), g = item.get_group(0);
    for (std::size_t k = t; k < nodes * nodes; k += step) patch->rho[k] = 0;
    api::group_barrier(item.get_group());
    for (std::size_t p = g * per_patch + t; p < (g + 1) * per_patch; p += step) {
      const float x = xyq[3 * p] * cells, y = xyq[3 * p + 1] * cells, q = xyq[3 * p + 2];
      const int i = static_cast<int>(math::floor(x)), j = static_cast<int>(math::floor(y));
      const float wx[2] = {1 - (x - i), x - i}, wy[2] = {1 - (y - j), y - j};
      for (int b = 0; b < 2; ++b) {
        for (int a = 0; a < 2; ++a) local_atomic<float>{patch->rho[(j + b) * nodes + i + a]} += q * wx[a] * wy[b];
      }
    }
    api::group_barrier(item.get_group());
    const int left = g % patches_across * cells, top = g / patches_across * cells, pitch = patches_across * cells + 1;
    for (int k = t; k < nodes * nodes; k += step) {
      global_atomic<float>{mesh[(top + k / nodes) * pitch + left + k % nodes]} += patch->rho[k];
    }
  }
};

/// Monte Carlo transport: photons scatter through a slab until they leave it or are absorbed, and are tallied by depth.
struct photon_transport {
  static constexpr unsigned bins = 32;
  struct local {
    unsigned absorbed[bins];
  };
  HEDDLE_FN void operator()(auto item, local* tally, float thickness, float albedo, float* profile) const {
    const unsigned t = item.get_local_linear_id();
    if (t < bins) tally->absorbed[t] = 0;
    api::group_barrier(item.get_group());
    unsigned state = static_cast<unsigned>(item.get_global_id(0)) * 2654435761U | 1;
    const auto uniform = [&] { return ((next_random(state) >> 8) + 1) * 0x1p-24F; };
    float depth = 0, mu = 1;
    while (true) {
      depth -= mu * math::log(uniform());
      if (depth < 0 || depth >= thickness) break;
      if (uniform() > albedo) {
        local_atomic<unsigned>{tally->absorbed[static_cast<unsigned>(depth / thickness * bins)]} += 1;
        break;
      }
      const float deflection = 2 * math::sqrt(uniform()) - 1;
      const float sines = math::sqrt(math::fmax(0.F, (1 - mu * mu) * (1 - deflection * deflection)));
      mu = mu * deflection + sines * math::cos(6.2831853F * uniform());
    }
    api::group_barrier(item.get_group());
    if (t < bins) global_atomic<float>{profile[t]} += static_cast<float>(tally->absorbed[t]);
  }
};

/// Track fitting: a Kalman filter for each track over its own number of hits. The group then normalises the weights.
struct kalman_fit {
  HEDDLE_FN void operator()(auto item, char*, const float* hits, const int* start, unsigned tracks,
                            float* fitted) const {
    const unsigned track = item.get_global_id(0);
    float s[3] = {}, c[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, weight = 0;
    if (track < tracks) {
      const float jacobian[3][3] = {{1, 0.1F, 0.005F}, {0, 1, 0.1F}, {0, 0, 1}};
      float chi2 = 0;
      for (int h = start[track]; h < start[track + 1]; ++h) {
        float moved[3] = {}, product[3][3] = {};
        for (int i = 0; i < 3; ++i) {
          for (int k = 0; k < 3; ++k) {
            moved[i] += jacobian[i][k] * s[k];
            for (int j = 0; j < 3; ++j) product[i][j] += jacobian[i][k] * c[k][j];
          }
        }
        for (int i = 0; i < 3; ++i) {
          for (int j = 0; j < 3; ++j) {
            c[i][j] = i == j ? 1e-3F : 0;
            for (int k = 0; k < 3; ++k) c[i][j] += product[i][k] * jacobian[j][k];
          }
        }
        const float residual = hits[h] - moved[0], variance = c[0][0] + 0.08F;
        const float top[3] = {c[0][0], c[0][1], c[0][2]};
        for (int i = 0; i < 3; ++i) {
          s[i] = moved[i] + top[i] / variance * residual;
          for (int j = 0; j < 3; ++j) c[i][j] -= top[i] / variance * top[j];
        }
        chi2 += residual * residual / variance;
      }
      weight = math::exp(-0.5F * chi2 / (start[track + 1] - start[track]));
    }
    const float best = api::reduce_over_group(item.get_group(), weight, api::maximum<float>{});
    if (track >= tracks) return;
    for (int i = 0; i < 3; ++i) fitted[4 * track + i] = s[i];
    fitted[4 * track + 3] = weight / best;
  }
};

/// A Jacobi sweep over compressed rows, with four lanes for each row and a butterfly of shuffles.
struct sparse_jacobi {
  HEDDLE_FN void operator()(auto item, char*, const int* start, const int* column, const float* value, const float* x,
                            float* next) const {
    const auto lanes = item.get_sub_group();
    const std::size_t row = item.get_global_id(0) / 4;
    const int part = item.get_local_id(0) % 4;
    float sum = 0, diagonal = 0;
    for (int k = start[row] + part; k < start[row + 1]; k += 4) {
      sum += value[k] * x[column[k]];
      diagonal += math::fabs(value[k]);
    }
    for (unsigned bit = 2; bit > 0; bit >>= 1) {
      sum += api::permute_group_by_xor(lanes, sum, bit);
      diagonal += api::permute_group_by_xor(lanes, diagonal, bit);
    }
    if (part == 0) next[row] = 0.3F * x[row] + 0.7F * sum / (diagonal + 1);
  }
};

}  // namespace bench::survey
