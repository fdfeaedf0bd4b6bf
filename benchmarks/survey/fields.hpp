// The kernels that work on fields and lattices.
#pragma once

#include "dialect.hpp"

namespace bench::survey {

/// A finite-volume step of the shallow-water equations, with Rusanov's flux. Each tile overlaps its neighbours.
struct shallow_water {
  static constexpr int tile = 16, inner = tile - 2;
  struct cell {
    float h, along, across;
  };
  struct local {
    cell q[tile][tile], east[tile][tile], south[tile][tile];
  };
  HEDDLE_FN static cell flux(cell l, cell r) {
    const float ul = l.along / l.h, ur = r.along / r.h;
    const float speed = math::fmax(math::fabs(ul) + math::sqrt(9.81F * l.h), math::fabs(ur) + math::sqrt(9.81F * r.h));
    return {0.5F * (l.along + r.along - speed * (r.h - l.h)),
            0.5F * (l.along * ul + r.along * ur + 4.905F * (l.h * l.h + r.h * r.h) - speed * (r.along - l.along)),
            0.5F * (l.across * ul + r.across * ur - speed * (r.across - l.across))};
  }
  HEDDLE_FN static cell turned(cell c) { return {c.h, c.across, c.along}; }
  HEDDLE_FN void operator()(auto item, local* s, const float* in, int n, float dt, float* out) const {
    const int ty = item.get_local_id(0), tx = item.get_local_id(1);
    const int y = static_cast<int>(item.get_group(0)) * inner + ty - 1;
    const int x = static_cast<int>(item.get_group(1)) * inner + tx - 1;
    const int at = (y < 0 ? 0 : y >= n ? n - 1 : y) * n + (x < 0 ? 0 : x >= n ? n - 1 : x);
    const cell own{1 + in[at], in[n * n + at], in[2 * n * n + at]};
    s->q[ty][tx] = own;
    api::group_barrier(item.get_group());
    if (tx < tile - 1) s->east[ty][tx] = flux(own, s->q[ty][tx + 1]);
    if (ty < tile - 1) s->south[ty][tx] = turned(flux(turned(own), turned(s->q[ty + 1][tx])));
    api::group_barrier(item.get_group());
    if (tx == 0 || ty == 0 || tx > inner || ty > inner || x >= n || y >= n) return;
    const cell east = s->east[ty][tx], west = s->east[ty][tx - 1];
    const cell south = s->south[ty][tx], north = s->south[ty - 1][tx];
    out[at] = own.h - dt * (east.h - west.h + south.h - north.h);
    out[n * n + at] = own.along - dt * (east.along - west.along + south.along - north.along);
    out[2 * n * n + at] = own.across - dt * (east.across - west.across + south.across - north.across);
  }
};

/// Metropolis sweeps of a small periodic Ising lattice for each group, by colours of a checkerboard.
struct ising {
  static constexpr unsigned side = 24;
  struct local {
    signed char spin[side][side];
  };
  HEDDLE_FN void operator()(auto item, local* s, int sweeps, unsigned accept4, unsigned accept8,
                            float* magnetisation) const {
    const unsigned row = item.get_local_id(0), pair = item.get_local_id(1);
    unsigned state = static_cast<unsigned>(item.get_global_linear_id()) * 2654435761U | 1;
    for (unsigned k = 0; k < 2; ++k) s->spin[row][2 * pair + k] = next_random(state) & 256 ? 1 : -1;
    api::group_barrier(item.get_group());
    for (int sweep = 0; sweep < sweeps; ++sweep) {
      for (unsigned colour = 0; colour < 2; ++colour) {
        const unsigned column = 2 * pair + ((row + colour) & 1);
        const int around = s->spin[(row + 1) % side][column] + s->spin[(row + side - 1) % side][column] +
                           s->spin[row][(column + 1) % side] + s->spin[row][(column + side - 1) % side];
        const int cost = 2 * s->spin[row][column] * around;
        if (cost <= 0 || next_random(state) < (cost == 4 ? accept4 : accept8)) s->spin[row][column] *= -1;
        api::group_barrier(item.get_group());
      }
    }
    const int own = s->spin[row][2 * pair] + s->spin[row][2 * pair + 1];
    const int total = api::reduce_over_group(item.get_group(), own, api::plus<int>{});
    if (row == 0 && pair == 0) magnetisation[item.get_group_linear_id()] = total;
  }
};

/// A Stockham FFT of radix 2 for each group, of twice the group's size.
struct batched_fft {
  struct complex {
    float re, im;
  };
  struct local {
    complex data[2][512];
  };
  HEDDLE_FN void operator()(auto item, local* s, const float* in, float* out) const {
    const unsigned t = item.get_local_id(0), half = item.get_local_range(0);
    const std::size_t base = item.get_group(0) * 4 * half;
    complex *from = s->data[0], *to = s->data[1];
    for (unsigned k = t; k < 2 * half; k += half) from[k] = {in[base + 2 * k] - 0.5F, in[base + 2 * k + 1] - 0.5F};
    api::group_barrier(item.get_group());
    for (unsigned span = 1; span <= half; span <<= 1) {
      const unsigned k = t & (span - 1), j = 2 * (t - k) + k;
      const float angle = -3.14159265F * k / span, c = math::cos(angle), sn = math::sin(angle);
      const complex a = from[t], b = from[t + half], w{c * b.re - sn * b.im, c * b.im + sn * b.re};
      to[j] = {a.re + w.re, a.im + w.im};
      to[j + span] = {a.re - w.re, a.im - w.im};
      complex* const written = to;
      to = from, from = written;
      api::group_barrier(item.get_group());
    }
    for (unsigned k = t; k < 2 * half; k += half) out[base + 2 * k] = from[k].re, out[base + 2 * k + 1] = from[k].im;
  }
};

/// Implicit diffusion along lines: a tridiagonal system for each group, by parallel cyclic reduction, in doubles.
struct cyclic_reduction {
  struct local {
    double a[256], c[256], d[256];
  };
  HEDDLE_FN void operator()(auto item, local* s, const float* diffusivity, const float* source, float* out) const {
    const int i = item.get_local_id(0), n = item.get_local_range(0);
    const std::size_t at = item.get_global_id(0);
    const double k = 10.0 * diffusivity[at], b = 1 + 2 * k;
    double a = i > 0 ? -k / b : 0, c = i < n - 1 ? -k / b : 0, d = source[at] / b;
    for (int stride = 1; stride < n; stride *= 2) {
      s->a[i] = a, s->c[i] = c, s->d[i] = d;
      api::group_barrier(item.get_group());
      double pivot = 1;
      if (const int low = i - stride; low >= 0) pivot -= a * s->c[low], d -= a * s->d[low], a *= -s->a[low];
      if (const int high = i + stride; high < n) pivot -= c * s->a[high], d -= c * s->d[high], c *= -s->c[high];
      a /= pivot, c /= pivot, d /= pivot;
      api::group_barrier(item.get_group());
    }
    out[at] = static_cast<float>(d);
  }
};

/// The stiffness operator of a spectral element, by sum factorisation: an item for each node.
struct spectral_element {
  static constexpr int n = 6;
  struct local {
    float d[n][n], u[n][n][n], r[n][n][n], s[n][n][n], t[n][n][n];
  };
  HEDDLE_FN void operator()(auto item, local* e, const float* derivative, const float* u, const float* geometry,
                            float* out) const {
    const int k = item.get_local_id(0), j = item.get_local_id(1), i = item.get_local_id(2);
    const std::size_t node = item.get_group_linear_id() * n * n * n + (k * n + j) * n + i;
    if (k == 0) e->d[j][i] = derivative[j * n + i] - 0.5F;
    e->u[k][j][i] = u[node];
    api::group_barrier(item.get_group());
    float ur = 0, us = 0, ut = 0;
    for (int m = 0; m < n; ++m) {
      ur += e->d[i][m] * e->u[k][j][m];
      us += e->d[j][m] * e->u[k][m][i];
      ut += e->d[k][m] * e->u[m][j][i];
    }
    const float* const g = geometry + 6 * node;
    e->r[k][j][i] = g[0] * ur + g[1] * us + g[2] * ut;
    e->s[k][j][i] = g[1] * ur + g[3] * us + g[4] * ut;
    e->t[k][j][i] = g[2] * ur + g[4] * us + g[5] * ut;
    api::group_barrier(item.get_group());
    float sum = 0;
    for (int m = 0; m < n; ++m) {
      sum += e->d[m][i] * e->r[k][j][m] + e->d[m][j] * e->s[k][m][i] + e->d[m][k] * e->t[m][j][i];
    }
    out[node] = sum;
  }
};

}  // namespace bench::survey
