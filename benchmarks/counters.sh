#!/usr/bin/env bash
# Usage: benchmarks/counters.sh build/bin/05_sort_by_trip_count > docs/results/h100/counters.json
# Nsight Compute's counters for the rows whose caches lesson 05 explains. It needs a GPU and ncu.
set -euo pipefail
chapter=$1

# row STEP CASE prints the counters of the first launch of STEP_kernel, as a row of the JSON.
row() {
  ncu --csv --print-units=base --clock-control=none --kernel-name="$1_kernel" --launch-count=1 \
    --metrics=launch__shared_mem_config_size,l1tex__t_sector_hit_rate.pct,lts__t_sectors.sum \
    "$chapter" --benchmark_min_time=1x --benchmark_filter="^$1/$2\$" |
    awk -F'","' -v name="$1/$2" '
      { value = $NF; gsub(/[",]/, "", value) }
      /launch__shared_mem_config_size/ { shared = value / 1024 }
      /l1tex__t_sector_hit_rate/ { hits = value }
      /lts__t_sectors/ { sectors = value / 1e6 }
      END {
        printf "  {\"name\": \"%s\", \"shared_kb\": %s, \"l1_hit_percent\": %s, \"l2_million_sectors\": %s}\n",
          name, shared, hits, sectors
        exit sectors == ""
      }'
}

rows=$(
  for step in thread_per_row unused_shared sort_in_block sort_keeping_l1; do
    row $step equal-100/costly/67108864 || exit
  done
  for step in thread_per_row presorted; do row $step 40-120/cheap/67108864 || exit; done
)
device=$(nvidia-smi --query-gpu=name --format=csv,noheader | head -n1)
printf '{"context": {"device": "%s"}, "benchmarks": [\n%s\n]}\n' "$device" "${rows//$'}\n'/$'},\n'}"
