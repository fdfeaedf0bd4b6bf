// Likely mistakes, one to a paragraph. The file compiles as it stands. With each `wrong:` in place of the line above
// it, a paragraph must give one error, which holds the words after `error:`. See check.py.
// clang-format off
#include "prelude.hpp"

void container_as_argument(heddle::queue& q, std::vector<float>& host) {
  q.parallel_for(3, twice{}, q.upload(host));
  // wrong: q.parallel_for(3, twice{}, host);
  // error: for a container, pass q.upload(container)
}

void container_in_capture(heddle::queue& q, std::vector<float>& host, floats device, floats x) {
  q.parallel_for(host.size(), HEDDLE_LAMBDA((auto i) { x[i] = device[i]; }));
  // wrong: q.parallel_for(host.size(), HEDDLE_LAMBDA((auto i) { x[i] = host[i]; }));
  // error: in place of a container, give it a buffer's view()
}

void array_as_argument(heddle::queue& q, float (&host)[3]) {
  q.parallel_for(3, twice{}, q.upload(host));
  // wrong: q.parallel_for(3, twice{}, host);
  // error: pass a std::array, or q.upload(array)
}

HEDDLE_FN void clear(heddle::id<1> i, floats x) { x[i] = 0; }
void function_as_kernel(heddle::queue& q, floats x) {
  q.parallel_for(3, HEDDLE_LAMBDA((auto i) { clear(i, x); }));
  // wrong: q.parallel_for(3, clear, x);
  // error: a function is not a kernel: call it from a HEDDLE_LAMBDA
}

struct unmarked {
  HEDDLE_FN void operator()(heddle::id<1> i, floats x) const { x[i] = 0; }
  // wrong: void operator()(heddle::id<1> i, floats x) const { x[i] = 0; }
  // nvcc error: mark_the_kernel_with_HEDDLE_FN
};
void missing_mark(heddle::queue& q, floats x) { q.parallel_for(3, unmarked{}, x); }

struct changing {
  HEDDLE_FN void operator()(auto item, floats x) const { x[item.get_global_id()] = 0; }
  // wrong: HEDDLE_FN void operator()(auto item, floats x) { x[item.get_global_id()] = 0; }
  // error: declare its call operator const
  // nvcc error: declare its call operator const
};
void call_operator_not_const(heddle::queue& q, floats x) { q.parallel_for(groups, changing{}, x); }

void argument_missing(heddle::queue& q, floats x) {
  q.parallel_for(3, HEDDLE_LAMBDA((auto i, auto y, float a) { y[i] = a; }), x, 1.f);
  // wrong: q.parallel_for(3, HEDDLE_LAMBDA((auto i, auto y, float a) { y[i] = a; }), x);
  // error: give the kernel one parameter for its id, item or group, then one for each argument
}

void argument_of_another_type(heddle::queue& q) {
  q.parallel_for(3, twice{}, q.upload({1.f, 2.f, 3.f}));
  // wrong: q.parallel_for(3, twice{}, q.upload({1., 2., 3.}));
  // error: a buffer<T, N> arrives as a view<T, N>
}

void const_buffer_to_write(heddle::queue& q, heddle::buffer<float>& x) {
  q.parallel_for(3, twice{}, x);
  // wrong: q.parallel_for(3, twice{}, std::as_const(x));
  // error: take a view<const T>, or pass memory that is not const
}

void group_kernel_in_item_form(heddle::queue& q, floats x) {
  q.parallel_for_work_group(groups, group_kernel{}, x);
  // wrong: q.parallel_for(groups, group_kernel{}, x);
  // error: launch it with parallel_for_work_group
}

void group_kernel_on_range(heddle::queue& q, floats x) {
  q.parallel_for_work_group(groups, group_kernel{}, x);
  // wrong: q.parallel_for(256, group_kernel{}, x);
  // error: launch this one on a heddle::grid
}

void declared_group_kernel_in_item_form(heddle::queue& q) {
  q.parallel_for_work_group(groups, HEDDLE_LAMBDA((heddle::concepts::group auto g) { group_barrier(g); }));
  // wrong: q.parallel_for(groups, HEDDLE_LAMBDA((heddle::concepts::group auto g) { group_barrier(g); }));
  // error: launch it with parallel_for_work_group
}

void item_kernel_in_group_form(heddle::queue& q, floats x) {
  q.parallel_for(groups, item_kernel{}, x);
  // wrong: q.parallel_for_work_group(groups, item_kernel{}, x);
  // error: launch an item-form kernel with parallel_for
}

void item_kernel_on_range(heddle::queue& q, floats x) {
  q.parallel_for(heddle::grid{4, 64}, item_kernel{}, x);
  // wrong: q.parallel_for(256, item_kernel{}, x);
  // error: launch this one on a heddle::grid
}

void flat_kernel_on_grid(heddle::queue& q, floats x) {
  q.parallel_for(256, twice{}, x);
  // wrong: q.parallel_for(groups, twice{}, x);
  // error: launch it with parallel_for on a range
}

void item_as_index(heddle::queue& q, floats x) {
  q.parallel_for(groups, HEDDLE_LAMBDA((auto i) { x[i.get_global_id()] = 0; }));
  // wrong: q.parallel_for(groups, HEDDLE_LAMBDA((auto i) { x[i] = 0; }));
  // error: index with item.get_global_id()
}

void braces_as_grid(heddle::queue& q, floats x) {
  q.parallel_for_work_group(heddle::grid{1, 128}, group_kernel{}, x);
  // wrong: q.parallel_for_work_group({1, 128}, group_kernel{}, x);
  // error: write heddle::grid{group_count, group_size}
}

void braces_with_fixed_as_grid(heddle::queue& q, floats x) {
  q.parallel_for(heddle::grid{4, heddle::fixed<64>}, item_kernel{}, x);
  // wrong: q.parallel_for({4, heddle::fixed<64>}, item_kernel{}, x);
  // error: write heddle::grid{group_count, group_size}
}

void range_of_other_dimensions(heddle::queue& q, floats x) {
  q.parallel_for(4 * 5, twice{}, x);
  // wrong: q.parallel_for({4, 5}, twice{}, x);
  // error: launch it on a range of as many dimensions
}

auto grid_of_two_shapes() {
  return heddle::grid{{2, 2}, heddle::fixed<8, 8>};
  // wrong: return heddle::grid{4, heddle::fixed<8, 8>};
  // error: give the group size as many dimensions
}

auto cover_of_two_shapes(matrix a) {
  return heddle::cover(a.extents(), heddle::fixed<16, 16>);
  // wrong: return heddle::cover(a.extents(), 256);
  // error: give the group size as many dimensions
}

float matrix_as_nested_arrays(matrix a) {
  return a(1, 2);
  // wrong: return a[1][2];
  // error: write v(i, j) or v[id]
}

bool id_below_range(heddle::id<2> position, matrix a) {
  return a.extents().contains(position);
  // wrong: return position < a.extents();
  // error: write extents.contains(position)
}

void local_memory_in_flat_kernel(heddle::queue& q) {
  q.parallel_for(groups, item_kernel{}, heddle::local_memory<float>(256));
  // wrong: q.parallel_for(256, twice{}, heddle::local_memory<float>(256));
  // error: so no local memory: launch it on a grid
}

struct sum_over_item {
  HEDDLE_FN void operator()(auto item, floats x) const {
    x[0] = 2 * heddle::reduce_over_group(item.get_group(), 1.f, heddle::plus<>{});
    // wrong: x[0] = 2 * heddle::reduce_over_group(item, 1.f, heddle::plus<>{});
    // error: pass item.get_group() or item.get_sub_group()
  }
};
void collective_on_item(heddle::queue& q, floats x) { q.parallel_for(groups, sum_over_item{}, x); }

struct ballot_over_group {
  HEDDLE_FN void operator()(auto item, floats x) const {
    x[0] = group_ballot(item.get_sub_group(), x[1] > 0).count();
    // wrong: x[0] = group_ballot(item.get_group(), x[1] > 0).count();
    // error: pass item.get_sub_group()
  }
};
void ballot_on_work_group(heddle::queue& q, floats x) { q.parallel_for(groups, ballot_over_group{}, x); }

struct scan_of_one_value {
  HEDDLE_FN void operator()(auto group, floats x) const {
    auto sums = inclusive_scan_over_group(group, heddle::private_memory(group, 1.f), heddle::plus<>{});
    // wrong: auto sums = inclusive_scan_over_group(group, 1.f, heddle::plus<>{});
    // error: pass a private_memory
    group.parallel_for_work_item([&](auto item) { x[item.get_global_id()] = sums(item); });
  }
};
void value_for_private_memory(heddle::queue& q, floats x) { q.parallel_for_work_group(groups, scan_of_one_value{}, x); }

struct barrier_in_loop {
  HEDDLE_FN void operator()(auto group) const {
    group_barrier(group);
    // wrong: group.parallel_for_work_item([](auto item) { heddle::group_barrier(item.get_group()); });
    // error: call it between the loops
  }
};
void collective_in_item_loop(heddle::queue& q) { q.parallel_for_work_group(groups, barrier_in_loop{}); }

unsigned mask_as_integer(heddle::lane_mask<32> mask) {
  const unsigned bits = mask.bits();
  // wrong: const unsigned bits = mask;
  // error: call bits(), count() or any()
  // nvcc error: call_bits_or_count_or_any
  return bits;
}

void write_through_const_view([[maybe_unused]] heddle::view<const float> in, floats out) {
  out[0] = 1;
  // wrong: in[0] = 1;
  // error: read-only|returns a const value
}

void copy_to_const_view(heddle::queue& q, heddle::view<const float> in, floats out) {
  q.copy(out, in);
  // wrong: q.copy(in, out);
  // error: the destination comes first
}

void iterators_to_upload(heddle::queue& q, std::vector<float>& host) {
  q.upload(std::span{host.begin(), host.end()});
  // wrong: q.upload({host.begin(), host.end()});
  // error: pass std::span{first, last}
}

auto buffer_copied(heddle::buffer<float>& x) {
  return std::move(x);
  // wrong: return x;
  // error: move it, or pass or capture its view()
}

void buffer_captured(heddle::queue& q, heddle::buffer<float>& x) {
  q.parallel_for(3, HEDDLE_LAMBDA((auto i, auto y) { y[i] = 0; }), x);
  // wrong: q.parallel_for(3, HEDDLE_LAMBDA((auto i) { x[i] = 0; }));
  // error: move it, or pass or capture its view()
  // clang adds: give it a buffer's view()
}

float buffer_indexed(heddle::queue& q, heddle::buffer<float>& x) {
  return q.download(x)[0];
  // wrong: return x[0];
  // error: q.download(buffer)
}

void typo_in_lambda_gets_no_advice(heddle::queue& q, floats x) {
  q.parallel_for(3, HEDDLE_LAMBDA((auto i, auto y) { y[i] = y.size(); }), x);
  // wrong: q.parallel_for(3, HEDDLE_LAMBDA((auto i, auto y) { y[i] = y.length(); }), x);
  // error: member named
  // clang adds: no matching function
}

struct barrier_alone {
  HEDDLE_FN static void run(heddle::detail::op::barrier, const auto&) {}
};
struct unfinished_team {
  struct backend_type { using collectives = barrier_alone; };
};
void collective_that_a_back_end_lacks(const unfinished_team& team) {
  heddle::detail::team_barrier(team);
  // wrong: heddle::detail::team_count(team, true);
  // error: this back end's collectives lack the run(op, team, ...)
}

template <class Column>
struct columns { Column x, y; };
void struct_of_buffers(heddle::queue& q, columns<heddle::buffer<float>>& all) {
  q.parallel_for(3, HEDDLE_LAMBDA((auto, auto) {}), columns<floats>{all.x, all.y});
  // wrong: q.parallel_for(3, HEDDLE_LAMBDA((auto, auto) {}), all);
  // error: as a struct of buffers does: pass a struct of their view()s
}

void vector_of_buffers(heddle::queue& q, std::vector<heddle::buffer<float>>& all) {
  q.parallel_for(3, HEDDLE_LAMBDA((auto, auto) {}), std::array{all[0].view(), all[1].view()});
  // wrong: q.parallel_for(3, HEDDLE_LAMBDA((auto, auto) {}), all);
  // error: pass a std::array of their view()s
}

void tuple_of_views(heddle::queue& q, floats x) {
  q.parallel_for(3, HEDDLE_LAMBDA((auto, auto...) {}), x, x);
  // wrong: q.parallel_for(3, HEDDLE_LAMBDA((auto, auto...) {}), std::tuple{x, x});
  // error: std::tuple and std::pair are not trivially copyable
}

struct weight {
  weight() = default;
  weight(const weight&) = default;
  // wrong: weight(const weight&) {}
  // error: may have its own copy constructor
};
void argument_with_copy_constructor(heddle::queue& q) { q.parallel_for(3, HEDDLE_LAMBDA((auto, auto) {}), weight{}); }

#include <heddle/algorithm.hpp>
void count_of_32_bits(heddle::queue& q, floats in, floats out, std::size_t* wide, [[maybe_unused]] unsigned* narrow) {
  heddle::copy_if(q, in, out, heddle::view{wide, 1}, HEDDLE_LAMBDA((float x) { return x > 0; }));
  // wrong: heddle::copy_if(q, in, out, heddle::view{narrow, 1}, HEDDLE_LAMBDA((float x) { return x > 0; }));
  // error: give it a heddle::buffer<std::size_t>
}

void view_of_a_temporary(heddle::queue& q) {
  q.fill(floats{q.upload({1.f})}, 2.f);
  // wrong: floats dangling = q.upload({1.f});
  // clang adds: will be destroyed at the end of the full-expression
}

struct sum_from_zero {
  HEDDLE_FN void operator()(auto item, floats x) const {
    x[0] = heddle::reduce_over_group(item.get_group(), 0.5f, 0.f, heddle::plus<>{});
    // wrong: x[0] = heddle::reduce_over_group(item.get_group(), _Float16(0.5), 0, heddle::plus<>{});
    // error: an integer initial value would truncate
  }
};
void integer_start_for_fractions(heddle::queue& q, floats x) { q.parallel_for(groups, sum_from_zero{}, x); }

struct sum_of_longs {
  HEDDLE_FN void operator()(auto item, long* x) const {
    x[0] = heddle::reduce_over_group(item.get_group(), x[1], 0L, heddle::plus<>{});
    // wrong: x[0] = heddle::reduce_over_group(item.get_group(), x[1], 0, heddle::plus<>{});
    // error: combined in the initial value's type
  }
};
void start_narrower_than_the_values(heddle::queue& q, long* x) { q.parallel_for(groups, sum_of_longs{}, x); }

struct scan_into_floats {
  HEDDLE_FN void operator()(auto item, [[maybe_unused]] const int* counts, floats x) const {
    heddle::joint_exclusive_scan(item.get_group(), counts, counts + 9, x.data(), 0, heddle::plus<>{});
    // wrong: heddle::joint_exclusive_scan(item.get_group(), x.begin(), x.end(), x.data(), 0, heddle::plus<>{});
    // error: an integer initial value would truncate
  }
};
void integer_start_of_a_joint_scan(heddle::queue& q, floats x) { q.parallel_for(groups, scan_into_floats{}, nullptr, x); }

struct scan_into_ints {
  HEDDLE_FN void operator()(auto item, floats x, int* sums) const {
    heddle::joint_inclusive_scan(item.get_group(), x.begin(), x.end(), sums, heddle::plus<>{}, 0.f);
    // wrong: heddle::joint_inclusive_scan(item.get_group(), x.begin(), x.end(), sums, heddle::plus<>{}, 0);
    // error: combined in the initial value's type
  }
};
void integer_start_and_result(heddle::queue& q, floats x) { q.parallel_for(groups, scan_into_ints{}, x, nullptr); }

void spans_as_parameters(heddle::queue& q, heddle::buffer<float>& x) {
  q.parallel_for(groups, HEDDLE_LAMBDA((auto, std::span<const float>, std::span<int>) {}), x, heddle::local_memory<int>(3));
}

void reduce_without_its_header(heddle::queue& q, floats x) {
  q.parallel_for(3, twice{}, x);
  // wrong: q.parallel_reduce(3, x, 0, heddle::plus<>{}, twice{}, x);
  // error: must include <heddle/algorithm.hpp>
}

void borrowed_temporary(heddle::queue& q, std::vector<float>& host) {
  q.parallel_for(3, twice{}, q.borrow(host));
  // wrong: q.parallel_for(3, twice{}, q.borrow(std::vector<float>(3)));
  // error: a temporary would not outlive its loan
}

#include <heddle/algorithm/parallel_reduce.hpp>
void reduce_of_nothing(heddle::queue& q, floats x) {
  q.parallel_reduce(3, x, 0, heddle::plus<>{}, HEDDLE_LAMBDA((auto i) { return x[i]; }));
  // wrong: q.parallel_reduce(3, x, 0, heddle::plus<>{}, twice{}, x);
  // error: must return a value of the output's type
}

#include <heddle/algorithm.hpp>
void group_by_floats(heddle::queue& q, heddle::view<int> x, floats y) {
  q.fill(y, 0);
  // wrong: heddle::group_by(q, y, x, x);
  // error: group_by takes integer keys
}

struct over_all_items {
  HEDDLE_FN void operator()(auto item, floats x) const {
    x[0] = heddle::reduce_over_group(item.get_root_group(), 1.f, heddle::plus<>{});
    // wrong: x[0] = heddle::count_of_group(item.get_root_group(), true);
    // error: the root group offers only group_barrier and reduce_over_group
  }
};
void other_collective_of_the_root_group(heddle::queue& q, floats x) { q.parallel_for(cooperative(groups), over_all_items{}, x); }

#include <heddle/append_buffer.hpp>
size_t size_on_the_device(heddle::queue& q, heddle::append_buffer<int>& hits) {
  return q.download(hits.size());
  // wrong: return hits.size();
  // error: this size is on the device
}

#include <heddle/append_buffer.hpp>
bool size_on_the_device_compared(heddle::queue& q, heddle::append_buffer<int>& hits) {
  return q.download(hits.size()) > 0;
  // wrong: return hits.size() > 0;
  // error: this size is on the device
}

void reduce_into_a_variable(heddle::queue& q, floats x, float& sum) {
  sum = q.download(x)[0];
  // wrong: q.parallel_reduce(x.size(), sum, 0, heddle::plus<>{}, twice{}, x);
  // error: parallel_reduce leaves its result on the device
}

#include <heddle/soa_buffer.hpp>
struct track {
  heddle::vec<float, 3> momentum;
  // wrong: float momentum[3];
  // error: a row takes no plain array
  int charge;
};
void array_in_a_row(heddle::queue& q) { heddle::soa_buffer<track> tracks{q, 3}; }

namespace own {  // a program's functions, which the library's calls of its own must not find
struct part { int x; };
struct join { HEDDLE_FN part operator()(part a, part b) const { return {a.x + b.x}; } };
template <class... Args> struct error_if_found { static_assert(sizeof...(Args) == 0); using type = void; };
#define OWN(name) template <class = void, class... Args> typename error_if_found<Args...>::type name(Args&&...);
OWN(after) OWN(call_with) OWN(combine) OWN(flat) OWN(fold) OWN(length) OWN(operand) OWN(received) OWN(returnable)
OWN(signature_of) OWN(submit) OWN(view_of)
struct use_collectives {
  HEDDLE_FN void operator()(auto item, heddle::view<part> x) const {
    x[0] = heddle::reduce_over_group(item.get_group(), x[0], join{});
    x[1] = heddle::inclusive_scan_over_group(item.get_sub_group(), x[1], join{}, part{});
    heddle::joint_inclusive_scan(item.get_group(), x.begin(), x.end(), x.data(), join{});
  }
};
}
void names_that_the_library_has_too(heddle::queue& q) { q.parallel_for(groups, own::use_collectives{}, q.upload({own::part{}})); }
