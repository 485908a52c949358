// Asks the compilers which files they use. Their whole prefix would not do: it may be /usr, which
// is too large to copy into a jail, or a home folder, which holds the solutions too.

#include <set>
#include <sstream>
#include <stdexcept>

#include "grader/sandbox/sandbox.hpp"

namespace sandbox {
namespace {

namespace fs = std::filesystem;

/// Prints one path a line, given nvcc as $1 and the host compiler as $2.
constexpr const char* survey = R"sh(
set -e
echo 'int main() {}' > empty.cu
"$2" -v -x c++ empty.cu -o empty -Wl,--verbose,--no-as-needed -lrt -lpthread -ldl > host 2>&1 ||
  { cat host; exit 1; }
"$1" -ccbin "$2" --dryrun empty.cu > cuda 2>&1 || { cat cuda; exit 1; }
set +e
setting() { sed -n "s/^#\$ $1=//p" cuda | tail -n 1; }
quoted() { tr '"' '\n' | sed -n "s|^\($1\)\{0,1\}/|/|p"; }

{
  printf '%s\n' /bin/sh "$1" "$2" "$PWD/empty"
  for tool in cc1plus collect2 as ld; do command -v "$("$2" -print-prog-name=$tool)"; done
  for tool in nvcc cudafe++ cicc ptxas fatbinary nvlink rm; do
    PATH=$(setting PATH) command -v $tool
  done
  echo "$(setting CICC_PATH)/cicc"
  sed -n 's/.* -plugin \([^ ]*\) .*/\1/p' host
} > programs
grep -v "^$PWD/" programs
tr '\n' '\0' < programs | xargs -0 realpath -ze 2> /dev/null | xargs -0 ldd 2>&1 |
  sed -n 's|^[[:space:]][^/]*\(/.*\) (0x.*|\1|p'
echo /etc/ld.so.cache

sed -n '/^#include <...> search starts/,/^End of search/s/^ //p
  s/^attempt to open \(.*\) succeeded$/\1/p
  s/^found .* at //p
  s/^Reading specs from //p' host
{ setting INCLUDES; setting SYSTEM_INCLUDES; } | quoted -I
setting LIBRARIES | quoted -L | sed 's|.*|&/libcudadevrt.a\n&/libcudart_static.a|'
setting NVVMIR_LIBRARY_DIR
setting _HERE_ | sed 's|.*|&/nvcc.profile\n&/crt|'
)sh";

}  // namespace

std::vector<fs::path> compiler_files(const fs::path& nvcc, const fs::path& host_compiler) {
  const Sandbox unconfined({}, Method::limits_only);
  const Result result = unconfined.run(
      unconfined.new_folder(), {.arguments = {"/bin/sh", "-c", survey, "sh", nvcc, host_compiler},
                                .role = Role::compiler,
                                .limits = {.output_bytes = 1 << 20}});
  if (!result.succeeded()) {
    throw std::runtime_error("the compiler fails on an empty program:\n" + result.output);
  }
  std::vector<fs::path> files;
  std::set<std::string> seen;
  std::istringstream lines(result.output);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('/') && fs::exists(line) && seen.insert(line).second) {
      files.emplace_back(line);
    }
  }
  return files;
}

}  // namespace sandbox
