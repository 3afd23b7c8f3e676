#include "io/unsupported_formats.hpp"

#include <array>
#include <span>
#include <string>

#include "core/require.hpp"
#include "core/text.hpp"

namespace laggard {
namespace {

using namespace std::string_view_literals;

struct Fix {
  /// Advice, or else a Python expression for an array of the file, whose name stands for {}.
  std::string_view advice;
  std::string_view python;
};

constexpr Fix load(std::string_view python) { return {.python = python}; }

struct UnsupportedFormat {
  std::string_view magic;
  /// Text that must occur somewhere in the file. It distinguishes formats with the same magic
  /// bytes.
  std::string_view mark;
  std::string_view what;
  Fix fix;
  /// Where the magic bytes are.
  std::size_t offset = 0;
};

constexpr std::string_view zip = "PK\x03\x04";
constexpr Fix save_sheet{"save the sheet as CSV"};
constexpr Fix unpack_it{"unpack it first, or compress it with gzip"};
constexpr Fix load_torch = load("torch.load({}, map_location='cpu').detach().double()");
constexpr Fix load_pickle = load("pandas.read_pickle({})");
constexpr Fix load_image = load("numpy.asarray(PIL.Image.open({}).convert('L'))[None]");
constexpr Fix load_feather = load("pandas.read_feather({}).to_numpy(float)");
constexpr Fix load_json = load("pandas.read_json({}, precise_float=True).to_numpy(float)");

constexpr auto binary_formats = std::to_array<UnsupportedFormat>({
    {zip, "xl/workbook", "an Excel workbook", save_sheet},
    {zip, "opendocument.spreadsheet", "an OpenDocument spreadsheet", save_sheet},
    {zip, "data.pkl", "a PyTorch file", load_torch},
    {zip, "format.npy", "a SciPy sparse matrix", load("scipy.sparse.load_npz({}).toarray()")},
    {zip, ".npy", "an .npz archive", load("numpy.load({})[NAME]")},
    {zip, "", "a zip archive", unpack_it},
    {"\xd0\xcf\x11\xe0", "", "an Excel workbook", save_sheet},
    {"\x80\x02\x8a\x0a\x6c\xfc", "", "a PyTorch file", load_torch},
    {"\x80", "joblib.numpy_pickle", "a joblib file", load("joblib.load({})")},
    {"\x80\x02", "", "a Python pickle", load_pickle},
    {"\x80\x03", "", "a Python pickle", load_pickle},
    {"\x80\x04", "", "a Python pickle", load_pickle},
    {"\x80\x05", "", "a Python pickle", load_pickle},
    // The last bytes of the header's length, and the start of the header.
    {"\0\0\0\0{"sv, "data_offsets", "a safetensors file",
     load("safetensors.torch.load_file({})[NAME].double()"), 4},
    {"\x89HDF", "", "an HDF5 file", load("h5py.File({})[NAME]")},
    {"CDF\x01", "", "a NetCDF file",
     load("scipy.io.netcdf_file({}, mmap=False).variables[NAME][:]")},
    {"CDF\x02", "", "a NetCDF file",
     load("scipy.io.netcdf_file({}, mmap=False).variables[NAME][:]")},
    {"MATLAB 7.3", "MAT-file", "a MATLAB 7.3 file", load("h5py.File({})[NAME][()].T")},
    {"MATLAB ", "MAT-file", "a MATLAB file", load("scipy.io.loadmat({})[NAME]")},
    {"PAR1\x15", "", "a Parquet file", load("pandas.read_parquet({}).to_numpy(float)")},
    {"ARROW1\0\0"sv, "", "an Arrow or Feather file", load_feather},
    {"FEA1\0"sv, "", "a Feather file", load_feather},
    {"\xff\xff\xff\xff", "", "an Arrow stream",
     load("pyarrow.ipc.open_stream({}).read_pandas().to_numpy(float)")},
    {"SQLite format 3\0"sv, "", "an SQLite database", {"export a table as CSV"}},
    {"ustar\0"sv, "", "a tar archive", {"unpack it first"}, 257},
    {"ustar  \0"sv, "", "a tar archive", {"unpack it first"}, 257},
    {"BZh", "1AY&SY", "compressed with bzip2", unpack_it},
    {"\xfd\x37zXZ\0"sv, "", "compressed with xz", unpack_it},
    {"\x28\xb5\x2f\xfd", "", "compressed with zstd", unpack_it},
    {"\x89PNG", "", "a PNG image", load_image},
    {"\xff\xd8\xff", "", "a JPEG image", load_image},
    {"version https://git-lfs", "", "a Git LFS pointer", {"fetch the data with git lfs pull"}},
});

constexpr auto text_formats = std::to_array<UnsupportedFormat>({
    {"%%MatrixMarket", "", "a Matrix Market file",
     load("scipy.sparse.coo_matrix(scipy.io.mmread({})).toarray()")},
    {"{\"", "}\n{\"", "JSON Lines",
     load("pandas.read_json({}, lines=True, precise_float=True).to_numpy(float)")},
    {"{\"", "", "JSON", load_json},
    {"{\n", "", "JSON", load_json},
    {"[{", "", "JSON", load_json},
    {"[[", ",", "JSON", load_json},
    {"[\n", "", "JSON", load_json},
});

std::string explain(const Fix& fix, std::string_view name) {
  if (fix.python.empty()) return std::string(fix.advice);
  return fmt::format(
      "convert it in Python{}: numpy.save('converted.npy', {})",
      fix.python.find("NAME") == std::string_view::npos ? "" : ", with the array's name for NAME",
      fmt::format(fmt::runtime(fix.python), fmt::format("{:?}", name)));
}

void refuse_any_of(std::span<const UnsupportedFormat> formats, std::string_view bytes,
                   std::string_view name) {
  for (const UnsupportedFormat& format : formats) {
    if (bytes.size() >= format.offset && bytes.substr(format.offset).starts_with(format.magic) &&
        bytes.find(format.mark) != std::string_view::npos) {
      refuse("{} is {}; {}", name, format.what, explain(format.fix, name));
    }
  }
}

}  // namespace

void refuse_unsupported_format(std::string_view bytes, std::string_view name) {
  refuse_any_of(binary_formats, bytes, name);
}

void refuse_unsupported_text(std::string_view text, std::string_view name) {
  refuse_any_of(text_formats, text, name);
  // A flat list differs from a header such as "[m],[s]" in starting with a number.
  if (text.starts_with('[') && text.find_first_of("-0123456789") == 1 &&
      trim(text).ends_with(']')) {
    refuse("{} is JSON; {}", name, explain(load_json, name));
  }
}

}  // namespace laggard
