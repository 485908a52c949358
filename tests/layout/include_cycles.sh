#!/usr/bin/env bash
# Usage: include_cycles.sh ROOT
# Fails if includes lead from a folder under ROOT back to that folder, and names the folders.
set -euo pipefail
cd "$1"

# Build folders and the learner's own files are not part of the layout.
sources() {
  find . -mindepth 1 -type d \( -name '.*' -o -path ./work -o -exec test -f '{}/CMakeCache.txt' \; \) \
    -prune -o -type f \( -name '*.[ch]pp' -o -name '*.cu' -o -name '*.cuh' \) -print
}

# Prints "FOLDER<tab>INCLUDED_FOLDER" for each include. The name is looked for beside the source
# first, and then as the end of any path, the shortest winning, so no include path is listed here.
edges() {
  awk '
    function folder(path) { sub("/[^/]*$", "", path); return path }
    function normal(path) { while (sub("/[^/.][^/]*/[.][.]/", "/", path)); return path }
    {
      is_source[$0]
      for (name = $0; sub("^[^/]*/", "", name);) {
        if (!(name in ending) || length($0) < length(ending[name])) ending[name] = $0
      }
    }
    END {
      for (source in is_source) {
        while ((getline line < source) > 0) {
          if (line !~ /^ *# *include *["<]/) continue
          split(line, parts, /["<>]/)
          included = normal(folder(source) "/" parts[2])
          if (!(included in is_source)) included = ending[parts[2]]
          if (included != "") print folder(source) "\t" folder(included)
        }
        close(source)
      }
    }'
}

graph=$(sources | edges | tr ' ' _ | sort -u)
if [[ -z $graph ]]; then
  echo "found no includes under $1" >&2
  exit 1
fi
tsort <<<"$graph" >/dev/null
