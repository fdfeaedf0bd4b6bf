#include <heddle/interop/mdspan.hpp>

constexpr int cells[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
using extents = std::dextents<int, 2>;

constexpr heddle::view<const int, 2> rows = heddle::from_mdspan(std::mdspan{cells, 3, 4});
static_assert(rows.extents() == heddle::range{3, 4} && rows(2, 1) == 9);

constexpr heddle::column_major_view<const int> columns =
    heddle::from_mdspan(std::mdspan<const int, std::extents<int, 3, 4>, std::layout_left>{cells});
static_assert(columns.extents() == heddle::range{3, 4} && columns(2, 1) == 5);

constexpr heddle::strided_view<const int, 2> sparse =
    heddle::from_mdspan(std::mdspan{cells, std::layout_stride::mapping{extents{2, 3}, std::array{6, 2}}});
static_assert(sparse.extents() == heddle::range{2, 3} && sparse(1, 2) == 10);

static_assert(heddle::to_mdspan(rows.subview({1, 1}, {2, 2}))[1, 1] == 10);
static_assert(heddle::to_mdspan(columns)[2, 1] == 5 && heddle::to_mdspan(columns).extent(1) == 4);
static_assert(heddle::to_mdspan(sparse.column(1))[1] == 8);
