#include "grader/worker/protocol.hpp"

#include <nlohmann/json.hpp>
#include <stdexcept>
#include <type_traits>

#include "grader/findings/json.hpp"

namespace pmpp::worker {

using Json = nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Gpu, name, capability, multiprocessors, driver_version,
                                   has_watchdog, is_exclusive, memory_bytes, free_bytes, l2_bytes,
                                   threads_per_multiprocessor, blocks_per_multiprocessor,
                                   shared_bytes_per_multiprocessor, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ceilings, bytes_per_second, flops_per_second)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Start, libraries, simulated, rank)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Join, path)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LoadSupport, path)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LoadModule, path, simulation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StagedArgument, name, element_bytes, count, is_scalar,
                                   scalar_bits, filled, compared, read_only, first)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Stage, arguments, host_pointers, allowance_bytes, pinned,
                                   has_cores)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Call, offsets, poison, flush_cache, skip_launches, simulation,
                                   traced)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Renew, vacate)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Span, first, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fetch, argument, spans)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Loaded, undefined_symbol, has_c_linkage, signature)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StrayWrite, argument, buffer_bytes, offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ArgumentPlace, argument, index)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CallReport, seconds, fault, unchecked_error, error_text,
                                   stray_writes, changed_inputs, still_poisoned, simulation,
                                   operations)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Transfers, in_seconds, out_seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Failure, text)

namespace {

// A message travels as [its index in the variant, its fields].
template <class Message>
std::string encode_variant(const Message& message) {
  Json json = Json::array({message.index(), nullptr});
  std::visit(
      [&]<class Body>(const Body& body) {
        if constexpr (!std::is_empty_v<Body>) json[1] = body;
      },
      message);
  return dump(json);
}

template <class Message, std::size_t index = 0>
Message decode_variant(const Json& json) {
  if constexpr (index == std::variant_size_v<Message>) {
    throw std::out_of_range("unknown message");
  } else {
    if (json.at(0) != index) return decode_variant<Message, index + 1>(json);
    std::variant_alternative_t<index, Message> body;
    if constexpr (!std::is_empty_v<decltype(body)>) json.at(1).get_to(body);
    return body;
  }
}

}  // namespace

std::string encode(const Request& request) {
  return encode_variant(request);
}

std::string encode(const Reply& reply) {
  return encode_variant(reply);
}

Request decode_request(const std::string& text) {
  return decode_variant<Request>(Json::parse(text));
}

std::optional<Reply> decode_reply(const std::string& text) {
  try {
    return decode_variant<Reply>(Json::parse(text));
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace pmpp::worker
