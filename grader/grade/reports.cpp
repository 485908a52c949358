#include "grader/grade/reports.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "grader/grade/text.hpp"
#include "support/text_file.hpp"

namespace grading {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view page_start =
    "<!DOCTYPE html>\n<html lang=\"en\" data-warploops-feedback>";

constexpr std::string_view page_head = R"(
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
  :root { color-scheme: light dark; }
  body { font: 16px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto;
         padding: 0 1rem; overflow-wrap: anywhere; }
  h1, h2 { display: flex; justify-content: space-between; gap: 1rem; margin: 0; }
  h2 { font-size: 1.15rem; }
  b { white-space: nowrap; }
  p { margin: .3rem 0; }
  section { border-left: 5px solid #888; padding: .3rem 0 .3rem 1rem; margin: 1.2rem 0; }
  .passed { border-color: #2a9d55; }
  .failed { border-color: #d64545; }
  pre { font-size: 13px; line-height: 1.35; background: #8882; padding: .7rem; overflow-x: auto; }
  pre span { opacity: .55; user-select: none; }
  footer { opacity: .7; font-size: .85rem; }
</style>
)";

std::string points(double value) { return fmt::format("{:.6g}", value); }

std::string numbered(std::string_view source) {
  std::string listing;
  for (int line = 1; !source.empty(); ++line) {
    const std::size_t length = std::min(source.find('\n'), source.size() - 1) + 1;
    listing += fmt::format("<span>{:4}  </span>{}", line, markup(source.substr(0, length)));
    source.remove_prefix(length);
  }
  return listing;
}

std::string csv_row(const Entry& entry, const std::string& page) {
  const Student& student = entry.student;
  // No mark is an empty cell, not a 0: it is for the instructor to look into.
  std::string scores = ",,,,";
  std::string marked_by = ",,";
  if (const auto& mark = entry.mark) {
    scores = points(mark->points()) + "," + points(mark->max_points());
    for (const marking::Verdict& verdict : mark->verdicts) scores += "," + points(verdict.points);
    marked_by = fmt::format("{},{},{}", csv_field(mark->course_version), csv_field(mark->compiler),
                            mark->seed);
  }
  const char* late = student.late.value_or(false) ? "yes" : "no";
  const std::vector<std::string> cells = {csv_field(student.name),
                                          csv_field(student.id),
                                          student.platform,
                                          student.late ? late : "",
                                          csv_field(entry.lab),
                                          status_of(entry),
                                          scores,
                                          csv_field(entry.file ? entry.file->path : ""),
                                          csv_field(entry.note),
                                          csv_field(page),
                                          csv_field(student.student_id),
                                          csv_field(student.email),
                                          marked_by};
  return fmt::format("{}\n", fmt::join(cells, ","));
}

std::string junit_suite(const Entry& entry) {
  const std::string name = markup(one_line(entry.student.name + ": " + entry.lab));
  std::string properties;
  const auto add_property = [&](const char* key, const std::string& value) {
    properties += fmt::format("      <property name=\"{}\" value=\"{}\"/>\n", key, markup(value));
  };
  std::string cases;
  const auto add_case = [&](const std::string& verdict, const std::string& inside) {
    cases += fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n", name,
                         markup(verdict), inside);
  };
  add_property("id", entry.student.id);
  add_property("status", status_of(entry));
  if (entry.student.late) add_property("late", *entry.student.late ? "yes" : "no");

  int failures = 0;
  if (const auto& mark = entry.mark) {
    add_property("points", points(mark->points()));
    add_property("course_version", mark->course_version);
    add_property("compiler", mark->compiler);
    add_property("seed", std::to_string(mark->seed));
    for (const marking::Verdict& verdict : mark->verdicts) {
      failures += verdict.passed ? 0 : 1;
      add_case(verdict.name, verdict.passed
                                 ? ""
                                 : fmt::format("<failure message=\"{}\">{}</failure>",
                                               markup(verdict.summary), markup(verdict.details)));
    }
    cases += fmt::format("    <system-out>{}</system-out>\n", markup(mark->output));
  } else {
    add_case("marked", fmt::format("<error message=\"{}\"/>", markup(entry.note)));
  }
  return fmt::format(
      "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n"
      "    <properties>\n{}    </properties>\n{}  </testsuite>\n",
      name, entry.mark ? 3 : 1, failures, entry.mark ? 0 : 1, properties, cases);
}

/// A name for an entry's page that is not yet in `taken`, and now is.
std::string page_name(const Entry& entry, std::set<std::string>& taken) {
  const Student& student = entry.student;
  std::string stem = slug(student.name);
  if (student.id != student.name) stem += "_" + slug(student.id);
  stem += "_" + slug(entry.lab);
  std::string name = stem + ".html";
  for (int copy = 2; !taken.insert(name).second; ++copy)
    name = fmt::format("{}-{}.html", stem, copy);
  return name;
}

}  // namespace

std::string status_of(const Entry& entry) {
  if (!entry.mark) return entry.file ? "not-marked" : "missing";
  if (entry.mark->outcome != marking::Outcome::marked)
    return std::string(name_of(entry.mark->outcome));
  return entry.mark->passed() ? "passed" : "failed";
}

std::string provenance(const marking::Mark& mark) {
  return fmt::format("warploops {}, {}, seed {}", mark.course_version, mark.compiler, mark.seed);
}

std::string feedback_page(const Entry& entry) {
  const auto& mark = entry.mark;
  const std::string name = markup(one_line(entry.student.name));
  const std::string lab = markup(entry.lab);
  const auto score = [](const auto& earned, const auto& most) {
    return fmt::format("<b>{} / {}</b>", points(earned), points(most));
  };
  std::string page = fmt::format(
      "{}{}<title>{}: {}</title>\n<h1>{} {}</h1>\n<p>Lab {}: <b>{}</b>{}</p>\n", page_start,
      page_head, name, lab, name, mark ? score(mark->points(), mark->max_points()) : "", lab,
      status_of(entry), entry.student.late.value_or(false) ? ", handed in late" : "");
  if (entry.file) page += fmt::format("<p>File: <code>{}</code></p>\n", markup(entry.file->path));
  if (!entry.note.empty()) page += fmt::format("<p>Note: {}</p>\n", markup(entry.note));
  if (!mark) return page + "</html>\n";

  for (const marking::Verdict& verdict : mark->verdicts) {
    page += fmt::format("<section class=\"{}\">\n<h2>{} {} {}</h2>\n<p>{}</p>\n",
                        verdict.passed ? "passed" : "failed", verdict.passed ? "✓" : "✗",
                        markup(verdict.name), score(verdict.points, verdict.max_points),
                        markup(verdict.summary));
    if (!verdict.details.empty()) page += fmt::format("<pre>{}</pre>\n", markup(verdict.details));
    page += "</section>\n";
  }
  if (!mark->output.empty()) {
    page += fmt::format(
        "<section>\n<h2>What the code printed</h2>\n<p>This has no bearing on the mark.</p>\n"
        "<pre>{}</pre>\n</section>\n",
        markup(mark->output));
  }
  return page + fmt::format(
                    "<section>\n<h2>The code</h2>\n<pre>{}</pre>\n</section>\n"
                    "<footer>Marked by {}.</footer>\n</html>\n",
                    numbered(entry.file->text), markup(provenance(*mark)));
}

void write_reports(const Plan& plan, const fs::path& folder) {
  fs::create_directories(folder / "feedback");
  std::string csv =
      "name,id,platform,late,lab,status,points,max_points,right,safe,efficient,file,note,feedback,"
      "student_id,email,course_version,compiler,seed\n";
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"warploops\">\n";
  std::set<std::string> pages;
  for (const Entry& entry : plan.entries) {
    const std::string page = "feedback/" + page_name(entry, pages);
    support::write_file(folder / page, feedback_page(entry));
    csv += csv_row(entry, page);
    xml += junit_suite(entry);
  }
  // A page of an earlier run must not pass for one of this run.
  for (const fs::path& page : fs::directory_iterator(folder / "feedback")) {
    if (page.extension() == ".html" && !pages.contains(page.filename()) && is_regular_file(page) &&
        support::read_file(page).starts_with(page_start)) {
      fs::remove(page);
    }
  }
  std::string unplaced = "file,reason\n";
  for (const File& file : plan.unplaced) {
    unplaced += csv_field(file.path) + "," + csv_field(file.problem) + "\n";
  }
  support::write_file(folder / "unplaced.csv", unplaced);
  support::write_file(folder / "marks.xml", xml + "</testsuites>\n");
  support::write_file(folder / "marks.csv", csv);
}

}  // namespace grading
