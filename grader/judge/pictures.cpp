#include "grader/judge/pictures.hpp"

#include <png.h>

#include <array>

#include "grader/cases/element.hpp"
#include "grader/support/error.hpp"

namespace pmpp {
namespace {

using Pixel = std::array<std::uint8_t, 3>;

std::string encode_png(const Extents& extents, const std::vector<Pixel>& pixels) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(extents[1]),
                  .height = static_cast<png_uint_32>(extents[0]),
                  .format = PNG_FORMAT_RGB,
                  .flags = PNG_IMAGE_FLAG_FAST};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels.data(), 0, nullptr) == 0)
    throw Error(image.message);
  bytes.resize(size);
  return bytes;
}

std::vector<double> values_of(const ArgumentData& argument, const void* data) {
  std::vector<double> values(argument.count);
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = read_element(data, argument.parameter.type, i);
  return values;
}

// Black is 0 and white is 255, or 1 for floats, unless the right picture goes beyond those.
std::vector<Pixel> shade(const ArgumentData& argument, const std::vector<double>& values,
                         const std::vector<double>& right) {
  constexpr Pixel not_a_number{255, 0, 255};
  const auto [least, most] = std::ranges::minmax(right);
  const double black = std::min(least, 0.0);
  const double white = std::max(most, facts_of(argument.parameter.type).is_real ? 1.0 : 255.0);
  std::vector<Pixel> pixels(argument.extents[0] * argument.extents[1]);
  const std::size_t channels = values.size() / pixels.size();
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    for (std::size_t channel = 0; channel < 3; ++channel) {
      const double share = (values[i * channels + channel % channels] - black) / (white - black);
      if (std::isnan(share)) {
        pixels[i] = not_a_number;
        break;
      }
      pixels[i][channel] = std::lround(255 * std::clamp(share, 0.0, 1.0));
    }
  }
  return pixels;
}

class Album {
 public:
  explicit Album(fs::path folder) : folder_(std::move(folder)) {}

  void add_input(const ArgumentData& argument) {
    const std::vector<double> values = values_of(argument, argument.contents.data());
    add(argument, "input", shade(argument, values, values));
  }

  void add_output(const ArgumentData& argument, const Answer& answer, const std::string& result) {
    const std::vector<double> actual = values_of(argument, result.data());
    std::vector<double> right(argument.count);
    for (std::size_t i = 0; i < answer.count; ++i) right[i] = answer.at(i).value;
    const std::vector<Pixel> expected = shade(argument, right, right);
    const std::vector<Pixel> got = shade(argument, actual, right);
    add(argument, "expected", expected);
    add(argument, "actual", got);

    // A dim copy to find one's way by, and red that brightens with the error.
    std::vector<Pixel> difference;
    difference.reserve(expected.size());
    for (const Pixel& pixel : expected) {
      const auto dim = static_cast<std::uint8_t>(pixel[1] / 3);
      difference.push_back({dim, dim, dim});
    }
    const std::size_t channels = argument.count / difference.size();
    for (std::size_t i = 0; i < answer.count; ++i) {
      if (matches(actual[i], answer.at(i))) continue;
      const std::size_t at = i / channels;
      const int error = std::abs(got[at][i % channels % 3] - expected[at][i % channels % 3]);
      difference[at] = {static_cast<std::uint8_t>(std::min(255, 160 + 2 * error)), 0, 0};
    }
    add(argument, "difference", difference);
  }

  const std::vector<std::string>& names() const { return names_; }

 private:
  void add(const ArgumentData& argument, const std::string& role,
           const std::vector<Pixel>& pixels) {
    std::string name = role + ".png";
    if (std::ranges::count(names_, name) > 0) name = argument.parameter.name + '-' + name;
    write_file(folder_ / name, encode_png(argument.extents, pixels));
    names_.push_back(name);
  }

  fs::path folder_;
  std::vector<std::string> names_;
};

}  // namespace

const Case* find_picture_case(const CaseStore& cases) {
  const auto found = std::ranges::find_if(cases.cases(), [](const Case& planned) {
    return planned.shape.variant == picture_variant && planned.tier != Tier::large;
  });
  return found == cases.cases().end() ? nullptr : &*found;
}

std::vector<std::string> save_pictures(const PreparedCase& prepared,
                                       const std::vector<std::string>& results,
                                       const fs::path& folder) {
  const Instance& instance = prepared.instance;
  Album album(folder);
  try {
    // The folder may lie in any repository, so it ignores itself.
    write_file(folder / ".gitignore", "*\n");
    for (const ArgumentData& argument : instance.arguments()) {
      if (argument.parameter.is_picture && argument.is_filled()) album.add_input(argument);
    }
    for (const Answer& answer : prepared.expectation->answers()) {
      const std::size_t index = instance.index_of(answer.output);
      const ArgumentData& argument = instance.arguments()[index];
      if (argument.parameter.is_picture) album.add_output(argument, answer, results[index]);
    }
  } catch (const Error&) {
    return {};
  } catch (const fs::filesystem_error&) {
    return {};
  }
  return album.names();
}

}  // namespace pmpp
