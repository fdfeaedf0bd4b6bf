// heddle-clusters as its user meets it: files in, and files, messages and a status out.
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "support/device_test.hpp"

namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

struct outcome {
  int status;
  std::string out, err;
};

/// A temporary folder in which the program runs.
class folder {
public:
  folder() : path_{testing::TempDir() + "heddle-clusters-XXXXXX"} {
    if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error{"cannot make " + path_};
  }
  ~folder() { fs::remove_all(path_); }

  void write(const std::string& name, const std::string& text) const { std::ofstream{path_ + '/' + name} << text; }
  std::string read(const std::string& name) const {
    std::ostringstream text;
    text << std::ifstream{path_ + '/' + name}.rdbuf();
    return text.str();
  }
  std::ptrdiff_t file_count() const { return std::distance(fs::directory_iterator{path_}, {}); }

  /// `before` is shell code that comes just ahead of the program's name.
  outcome run(const std::string& arguments, const std::string& before = "") const {
    const std::string command = "cd '" + path_ + "' && (" + before + " " PROGRAM " " + arguments + ") >stdout 2>stderr";
    const int status = std::system(command.c_str());  // NOLINT(bugprone-command-processor)
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read("stdout"), read("stderr")};
  }

private:
  std::string path_;
};

outcome cluster_text(const std::string& text, const std::string& device = "cpu") {
  const folder here;
  here.write("in.csv", text);
  return here.run("in.csv --device " + device);
}

void expect_failure(const outcome& result, int status, const std::string& message) {
  EXPECT_EQ(result.status, status) << message;
  EXPECT_EQ(result.out, "") << message;
  EXPECT_NE(result.err.find(message), std::string::npos) << message << " is not in: " << result.err;
}

const std::string header = "geometry_id,channel0,channel1,value\n";
const std::string out_header = "geometry_id,num_cells,value,channel0,channel1\n";
const std::string two_cells = header + "7,1,2,1\n7,2,3,3\n";
const std::string their_cluster = out_header + "7,2,4,1.7500,2.7500\n";

DEVICE_TEST(clusters_program, orders_merges_and_weighs) {
  const std::string& device = q.get_device().info().id;
  const outcome result = cluster_text(header +
                                          "18446744073709551615,2147483647,2147483647,1\n"
                                          "18446744073709551615,2147483646,2147483647,3\n"
                                          "18446744073709551614,0,0,1e100\n"
                                          "10,0,1,1\n10,9,0,1\n10,9,0,2\n10,8,1,1\n"  // a repeat; row 0 comes first
                                          "9,0,0,1\n9,1,1,-1\n"                       // sums of 0
                                          "8,0,0,0.1\n8,1,0,0.2\n8,2,0,-0.3\n"
                                          "7,4,4,0\n"
                                          "6,0,0,-1\n6,1,0,-3\n"
                                          "5,3,3,1e-300\n",
                                      device);
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.out, out_header +
                            "5,1,1e-300,3.0000,3.0000\n"
                            "6,2,-4,0.7500,0.0000\n"
                            "7,1,0,4.0000,4.0000\n"
                            "8,3,0,1.0000,0.0000\n"
                            "9,2,0,0.5000,0.5000\n"
                            "10,2,4,8.7500,0.2500\n"
                            "10,1,1,0.0000,1.0000\n"
                            "18446744073709551614,1,1e+100,0.0000,0.0000\n"
                            "18446744073709551615,2,4,2147483646.2500,2147483647.0000\n");
  for (const std::string& word : {device, "read"s, "sort"s, "upload"s, "cluster "s, "download"s, "write"s}) {
    EXPECT_NE(result.err.find(word), std::string::npos) << word;
  }
  EXPECT_EQ(cluster_text(header, device).out, out_header);
}

DEVICE_TEST(clusters_program, writes_the_bytes_that_the_first_release_wrote) {
  const folder here;
  const outcome result = here.run("'" RELEASED_FILES "/cells.csv' -o out.csv --device " + q.get_device().info().id,
                                  "cp '" RELEASED_FILES "/clusters.csv' stored.csv &&");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(here.read("out.csv"), here.read("stored.csv"));
}

DEVICE_TEST(clusters_program, verifies_its_own_event) {
  const outcome result = folder{}.run("--device " + q.get_device().info().id);
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_TRUE(result.out.ends_with("verified against a serial flood fill\n")) << result.out;
}

TEST(clusters_program, reads_each_way_to_write_a_file) {
  for (const std::string& text : {
           "geometry_id,channel0,channel1,value\r\n7,1,2,1\r\n7,2,3,3\r\n"s,
           "geometry_id,channel0,channel1,value\r7,1,2,1\r7,2,3,3"s,
           "\xEF\xBB\xBF\"geometry_id\",\"channel0\",channel1,value\n\"7\",\"1\",2,\"1\"\n7,2,3,\"3\""s,
           "\n\n" + header + "\n7,1,2,1\n,,,\n \t\n7,2,3,3\n\n",
           "\t\n" + two_cells,
           "# geometry_id channel0 channel1 value\n"
           "7.000000000000000000e+00 1.000000000000000000e+00 2.000000000000000000e+00 1.000000000000000000e+00\n"
           "7.000000000000000000e+00 2.000000000000000000e+00 3.000000000000000000e+00 3.000000000000000000e+00\n"
           "# the end\n"s,
           "# Run 5\n# " + two_cells,
           "#module_id;channel0;channel1;value\n7;1E+00;2,000E+00;1\n7;0,2e1;3;3\n"s,
           "  note  module_id channel0\tchannel1 value \r\n\"a b\"  7 1\t2  1 \r\n\r\n c 7 2 3 3"s,
           (header + "7,1,2,1\n").append(header).append(header).append("7,2,3,3\n"),
           header + "7,1,2,1\n# Run 6\n\xEF\xBB\xBF\"value\",note,channel1,channel0,module_id\n3,,3,2,7\n",
           "# module_id channel0 channel1 value\n7 1 2 1\n# module_id channel0 channel1 value\n7 2 3 3\n"s,
           "Columns: geometry_id or module_id channel0 channel1 value\n" + two_cells,
           ("# " + header).append("Run 5\n").append(two_cells),
           "# value,module_id,channel0,channel1,value,#value\n9,7,1,2,1,9\n9,7,2,3,3,9\n"s,
           "# geometry_id,module_id,channel0,channel1,value\n7,8,1,2,1\n7,9,2,3,3\n"s,
           "module_id\tchannel0\tchannel1\tvalue\traw value\n7\t1\t2\t1\t9\n7\t2\t3\t3\t9\n"s,
           "Geometry_ID;CHANNEL0;Channel1;Value\n7;1;2;1\n7;2;3;3\n"s,
           "x, y;module_id;channel0;channel1;value\n0,5;7;1;2;1\n;7;2;3;3\n"s,
           "note\tmodule_id\tchannel0\tchannel1\tvalue\n\t7\t1\t2\t1\na,b;c\t7\t2\t3\t3\n"s,
           "Run 5\n\"Exported, by hand\",,,\nDate,2024\n# value\n\n" + two_cells,
           "sep=|\n\"Module ID\"|\"Time\n(ns)\"|Channel 0|channel-1|Value\n7|0|1|2|1\n7|0|2|3|3\n"s,
           header + "7.0,1.0,2.00,1.0\n7,2.,3.0000,3.000\n",
           "Run 5, again;;;\nmodule_id;channel0;channel1;value\n7,00;1;2;1,000\n7;2;3;0,3E+01\n"s,
           header + "7,1,2,1\n7,2,3,\"3,5\"\n7,2,3,\"\u22120,5\"\n",
           "value, channel1 ,note,channel0,module_id,geometry_id\n1.0, 2 , \"a,\"\"b\"\"\n\" ,1,0,7\n+.3e1,3,,2,1,7\n"s,
       }) {
    const outcome result = cluster_text(text);
    EXPECT_EQ(result.out, their_cluster) << text << result.err;
  }
}

TEST(clusters_program, reads_integers_with_an_exponent) {
  const outcome result =
      cluster_text(header + "5.99E+02,7.6E+01,1.025E+03,1\n1E+02,7.600000000000000000e+01,1E+03,1\n");
  EXPECT_EQ(result.out, out_header + "100,1,1,76.0000,1000.0000\n599,1,1,76.0000,1025.0000\n") << result.err;
}

TEST(clusters_program, names_the_line_and_cause_of_bad_input) {
  const std::pair<std::string, std::string> cases[] = {
      {"", "1: the file is empty"},
      {"\xFF\xFEg\0e\0"s, "1: this is not UTF-8 text"},
      {two_cells + "7,\0"s, "4: this is not UTF-8 text"},
      {"7,1,2,1\n", "1: the header has no column geometry_id or module_id"},
      {"\nmodule_id,channel0,value\n", "2: the header has no column channel1"},
      {"module_id,channel0,channel1,value,VALUE\n", "1: the header has value more than once"},
      {two_cells + "7,1,2", "4: the header has 4 fields, but this row has 3"},
      {two_cells + "7,1,2,0,5\n", "4: the header has 4 fields, but this row has 5"},
      {header + "7,1,2,\"1\n7,1,3,1\n", "2: a quote is never closed"},
      {header + "7,1,2,\"1\"0\n", "2: text follows a closing quote"},
      {header + "18446744073709551616,1,2,1\n", "2: geometry_id is \"18446744073709551616\", but must be an integer"},
      {header + "5.04403E+17,1,2,1\n", "2: geometry_id is \"5.04403E+17\""},
      {header + "5.044032957044492800e+17,1,2,1\n", "2: geometry_id is \"5.044032957044492800e+17\", but must"},
      {header + "1.23457E+11,1,2,1\n", "2: geometry_id is \"1.23457E+11\", which may have lost digits"},
      {header + "7,7.60E+01,2,1\n7,1.03E+03,2,1\n", "3: channel0 is \"1.03E+03\", which may have lost digits"},
      {header + "7,7.65E+01,2,1\n", "2: channel0 is \"7.65E+01\", but must be an integer"},
      {header + "7,1E+200,2,1\n", "2: channel0 is \"1E+200\", but must be an integer"},
      {header + "#N/A,1,2,1\n", "2: geometry_id is \"#N/A\""},
      {header + "7,1,2,1" + two_cells, "2: the header has 4 fields, but this row has 7"},
      {two_cells + "geometry_id,channel0,value\n", "4: the header has no column channel1"},
      {header + "-1,1,2,1\n", "2: geometry_id is \"-1\""},
      {header + "7,2147483648,2,1\n", "2: channel0 is \"2147483648\", but must be an integer from 0 to 2^31 - 1"},
      {header + "7,1.5,2,1\n", "2: channel0 is \"1.5\""},
      {header + "\r\n\r\n7,1,-2,1\r\n", "4: channel1 is \"-2\""},
      {header + "7,1,2,\n", "2: value is \"\", but must be a number"},
      {header + "7,1,2,nan\n", "2: value is \"nan\""},
      {header + "7,1,2,-inf\n", "2: value is \"-inf\""},
      {header + "7,1,2,2e100\n", "2: value is \"2e100\""},
      {header + "7,1,2,1e999\n", "2: value is \"1e999\""},
      {header + "7,1,2,+-1\n", "2: value is \"+-1\""},
      {header + "7,1,2,5\n7,1,3,\"-1,234\"\n", "3: value is \"-1,234\", whose comma may mark decimals or thousands"},
      {header + "7,1,2,\"0,5\"\n7,1,3,1.234\n", "3: value is \"1.234\", but an earlier one has \",\""},
      {header + "7,1,2,0.5\n7,1,3,\"1,234\"\n", "3: value is \"1,234\", but an earlier one has \".\""},
      {header + "7,1,2,\"1,234.5\"\n", "2: value is \"1,234.5\", but must be a number"},
      {header + "7,12.000,2,1\n", "2: channel0 is \"12.000\""},
      {header + "9007199254740992.0,1,2,1\n",
       "2: geometry_id is \"9007199254740992.0\", but must be an integer from 0 to 2^64 - 1. It may have lost digits"},
      {header + "7,1,2,\"1\n\x1B\"\n", "2: value is \"1??\", but"},
      {header + "7,1,2," + std::string(39, 'x') + "\u00E9\n", "2: value is \"" + std::string(39, 'x') + "...\", but"},
      {"7,1,2,1\n" + two_cells, "1: the header has no column geometry_id or module_id"},
      {"Run 5\nmodule_id;channel0;channel1\n", "2: the header has no column value"},
      {"note," + header + "\"a\rb\",7,1,2,1\r,7,x,2,1\r", "4: channel0 is \"x\""},
      {"note," + header + "\"a\nb\",7,1,2,1\n,7,x,2,1\n", "4: channel0 is \"x\""},
  };
  for (const auto& [text, message] : cases) expect_failure(cluster_text(text), 1, "in.csv:" + message);
}

TEST(clusters_program, warns_of_ids_that_a_spreadsheet_rounded) {
  const std::string rounded = header + "576460889742380000,0,0,1\n7,0,0,1\n";
  const outcome result = cluster_text(rounded);
  EXPECT_EQ(result.status, 0);
  EXPECT_NE(result.err.find("warning: in.csv: no id has more than 15"), std::string::npos) << result.err;
  for (const std::string& text : {two_cells, rounded + "576460889742380800,0,0,1\n"}) {
    EXPECT_EQ(cluster_text(text).err.find("warning"), std::string::npos) << text;
  }
}

TEST(clusters_program, warns_of_points_that_may_mark_thousands) {
  const std::string grouped = header + "7,0,0,950\n8,0,0,11.810\n";
  const outcome result = cluster_text(grouped);
  EXPECT_EQ(result.out, out_header + "7,1,950,0.0000,0.0000\n8,1,11.81,0.0000,0.0000\n");
  EXPECT_NE(result.err.find("warning: in.csv: every point"), std::string::npos) << result.err;
  for (const std::string& text : {header + "8,0,0,11.810\n", grouped + "9,0,0,0.125\n"}) {
    EXPECT_EQ(cluster_text(text).err.find("warning"), std::string::npos) << text;
  }
}

TEST(clusters_program, refuses_bad_arguments) {
  const folder here;
  here.write("in.csv", two_cells);
  expect_failure(here.run("absent.csv"), 1, "absent.csv: cannot read: No such file");
  expect_failure(here.run("."), 1, ".: cannot read: Is a directory");
  expect_failure(here.run("in.csv -o absent/out.csv"), 1, "absent/out.csv: cannot write: No such file");
  expect_failure(here.run("in.csv -o ."), 1, ".: cannot write: Is a directory");
  expect_failure(here.run("in.csv --device abacus"), 1, "abacus");
  expect_failure(here.run("in.csv -o"), 2, "-o needs a value");
  expect_failure(here.run("in.csv --fast"), 2, "unexpected argument \"--fast\"");
  expect_failure(here.run("in.csv more.csv"), 2, "unexpected argument \"more.csv\"");
  expect_failure(here.run("in.csv -o ./in.csv"), 2, "both the input and the output");
  EXPECT_TRUE(here.run("--help").out.starts_with("usage: "));
}

TEST(clusters_program, writes_all_of_a_file_or_none) {
  const folder here;
  here.write("in.csv", two_cells);
  EXPECT_EQ(here.run("in.csv -o out.csv").out, "");
  EXPECT_EQ(here.read("out.csv"), their_cluster);

  here.write("in.csv", two_cells + "oops\n");
  expect_failure(here.run("in.csv -o out.csv"), 1, "in.csv:4: ");
  expect_failure(here.run("in.csv -o new.csv"), 1, "in.csv:4: ");

  std::string many = header;
  for (int module = 0; module < 1000; ++module) many += std::to_string(module) + ",0,0,1\n";
  here.write("in.csv", many);
  const std::string full_disk = "trap '' XFSZ; ulimit -f 4;";
  expect_failure(here.run("in.csv -o out.csv --device cpu", full_disk), 1, "out.csv: cannot write: File too large");
  expect_failure(here.run("in.csv >/dev/full"), 1, "standard output: cannot write");

  EXPECT_EQ(here.read("out.csv"), their_cluster);
  EXPECT_EQ(here.file_count(), 4);  // with in.csv, stdout and stderr
}

void expect_real_event(const heddle::queue& q, const std::string& name, int clusters) {
  if (*DATA_FOLDER == 0) GTEST_SKIP() << "HEDDLE_CLUSTER_DATA is not set";
  const folder here;
  const std::string unpack = "gzip -dc '" DATA_FOLDER "/" + name;
  const outcome result = here.run("/dev/stdin --device " + q.get_device().info().id,
                                  unpack + "-clusters.csv.gz' >expected.csv && " + unpack + "-cells.csv.gz' |");
  ASSERT_EQ(result.status, 0) << result.err;

  struct row {
    std::uint64_t module = 0, cells = 0;
    double value = 0, channel0 = 0, channel1 = 0;

    bool read(std::istream& in) {
      char comma = 0;
      return !(in >> module >> comma >> cells >> comma >> value >> comma >> channel0 >> comma >> channel1).fail();
    }
  };
  std::istringstream found{result.out.substr(out_header.size())};
  std::istringstream expected{here.read("expected.csv").substr(out_header.size())};
  row a, b;
  for (int i = 0; i < clusters; ++i) {
    ASSERT_TRUE(a.read(found) && b.read(expected)) << i;
    ASSERT_EQ(a.module, b.module) << i;
    ASSERT_EQ(a.cells, b.cells) << i;
    ASSERT_NEAR(a.value, b.value, 1e-4 * b.value) << i;
    ASSERT_NEAR(a.channel0, b.channel0, 0.002) << i;
    ASSERT_NEAR(a.channel1, b.channel1, 0.002) << i;
  }
  EXPECT_FALSE(a.read(found) || b.read(expected));
}

DEVICE_TEST(clusters_program, trackml) { expect_real_event(q, "trackml", 125'266); }
DEVICE_TEST(clusters_program, timepix) { expect_real_event(q, "timepix", 43'281); }

}  // namespace
