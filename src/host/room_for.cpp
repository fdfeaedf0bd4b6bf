#include <heddle/host/room_for.hpp>

namespace heddle::detail {

template std::vector<float> room_for(std::size_t);
template std::vector<double> room_for(std::size_t);
template std::vector<int> room_for(std::size_t);
template std::vector<unsigned> room_for(std::size_t);
template std::vector<long> room_for(std::size_t);
template std::vector<unsigned long> room_for(std::size_t);

}  // namespace heddle::detail
