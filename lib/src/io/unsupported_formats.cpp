#include "io/unsupported_formats.hpp"

#include <array>

#include "core/require.hpp"

namespace laggard {
namespace {

using namespace std::string_view_literals;

struct UnsupportedFormat {
  std::string_view magic;
  /// Text that must occur somewhere in the file. It distinguishes formats with the same magic
  /// bytes.
  std::string_view mark;
  std::string_view what;
  std::string_view fix;
};

constexpr std::string_view zip = "PK\x03\x04";
constexpr std::string_view save_sheet = "save the sheet as CSV";
constexpr std::string_view save_array = "load it in Python and save one array with numpy.save";
constexpr std::string_view unpack_it = "unpack it first, or compress it with gzip";

constexpr auto formats = std::to_array<UnsupportedFormat>({
    {zip, "xl/workbook", "an Excel workbook", save_sheet},
    {zip, "opendocument.spreadsheet", "an OpenDocument spreadsheet", save_sheet},
    {zip, "data.pkl", "a PyTorch file", save_array},
    {zip, ".npy", "an .npz archive", save_array},
    {zip, "", "a zip archive", unpack_it},
    {"\xd0\xcf\x11\xe0", "", "an Excel workbook", save_sheet},
    {"\x80\x02", "", "a Python pickle", save_array},
    {"\x80\x03", "", "a Python pickle", save_array},
    {"\x80\x04", "", "a Python pickle", save_array},
    {"\x80\x05", "", "a Python pickle", save_array},
    {"\x89HDF", "", "an HDF5 file", save_array},
    {"MATLAB ", "MAT-file", "a MATLAB file", save_array},
    {"PAR1\x15", "", "a Parquet file", "export it as CSV"},
    {"BZh", "1AY&SY", "compressed with bzip2", unpack_it},
    {"\xfd\x37zXZ\0"sv, "", "compressed with xz", unpack_it},
    {"\x28\xb5\x2f\xfd", "", "compressed with zstd", unpack_it},
    {"\x89PNG", "", "a PNG image", save_array},
    {"\xff\xd8\xff", "", "a JPEG image", save_array},
    {"version https://git-lfs", "", "a Git LFS pointer", "fetch the data with git lfs pull"},
});

}  // namespace

void refuse_unsupported_format(std::string_view bytes, std::string_view name) {
  for (const UnsupportedFormat& format : formats) {
    if (bytes.starts_with(format.magic) && bytes.find(format.mark) != std::string_view::npos) {
      refuse("{} is {}; {}", name, format.what, format.fix);
    }
  }
}

}  // namespace laggard
