// What load tools write, in miniature. The layouts are those of k6 1.2, JMeter 5, hey 0.1.4,
// vegeta 12, hyperfine 1.15 and ApacheBench 2.3.
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "delay/trace.hpp"
#include "io/contents.hpp"
#include "support/catch.hpp"

using namespace laggard;

namespace {

/// The milliseconds in a trace of this text, to the nanosecond.
std::string ms_of(const std::string& text, const TraceOptions& options = {}) {
  Trace trace = parse_trace(text, "t", options);
  for (double& value : trace.seconds.values()) value = std::round(value * 1e9) / 1e6;
  return show(trace.seconds);
}

const std::string k6_csv =
    "metric_name,timestamp,metric_value,error,expected_response,name,status\n"
    "http_reqs,1700000000,1.000000,,true,home,200\n"
    "http_req_duration,1700000000,43.500000,,true,home,200\n"
    "http_req_waiting,1700000000,42.000000,,true,home,200\n"
    "data_sent,1700000000,80.000000,,,,\n"
    "http_req_duration,1700000001,0.700000,,false,home,503\n"
    "http_req_duration,1700000001,51.000000,,true,absent,404\n"
    "iteration_duration,1700000001,99.000000,,,,\n";

const std::string jmeter_csv =
    "timeStamp,elapsed,label,responseCode,responseMessage,success,bytes,Latency\n"
    "1700000000000,40,home,200,OK,true,512,39\n"
    "1700000000000,10,home-0,302,Found,true,100,9\n"
    "1700000000010,30,home-1,200,OK,true,412,29\n"
    "1700000000040,2,\"log in, out\",200,OK,false,512,1\n"
    "1700000000042,70,api-2,200,OK,true,512,60\n"
    "1700000000000,112,visit,,\"Number of samples in transaction : 3, number of failing "
    "samples : 0\",true,1536,100\n";

}  // namespace

TEST_CASE("k6's requests are read, and not its other metrics") {
  CHECK(ms_of(k6_csv) == "43.5; nan; 51");
  CHECK(ms_of(k6_csv, {.column = "metric_value", .unit = "ms"}) == "43.5; nan; 51");
  CHECK(ms_of(k6_csv, {.where = "name=home"}) == "43.5; nan");
  CHECK(ms_of(k6_csv, {.where = "metric_name=iteration_duration"}) == "99");
  CHECK(ms_of(k6_csv, {.ok = "status=200,503"}) == "43.5; 0.7; nan");
  CHECK_REFUSED(ms_of(k6_csv, {.unit = "s"}), "k6's output");

  const std::string header = "metric_name,metric_value,error,status\n";
  CHECK(ms_of(header + "http_req_duration,43,,200\nhttp_req_duration,1,,503\n"
                       "http_req_duration,9,timeout,0\n") == "43; nan; nan");
  CHECK_REFUSED(ms_of(header + "http_reqs,1,,200\n"), "that column has 'http_reqs'");
  CHECK(ms_of(header + "my_trend,7,,\n", {.column = "metric_value"}) == "7");

  const auto point = [](std::string_view metric, double value, std::string_view name, bool good) {
    return fmt::format(
        R"({{"metric":"{}","type":"Point","data":{{"time":"2024-05-01T12:00:00.5Z","value":{},)"
        R"("tags":{{"expected_response":"{}","name":"{}"}}}}}})"
        "\n",
        metric, value, good, name);
  };
  const std::string lines =
      R"({"type":"Metric","data":{"name":"http_req_duration","thresholds":["med<9"],)"
      R"("submetrics":[{"name":"x"}]},"metric":"http_req_duration"})"
      "\n" +
      point("http_reqs", 1, "a", true) + point("http_req_duration", 43.5, "a", true) +
      point("http_req_duration", 0.7, "a", false) + point("http_req_duration", 51, "b", true);
  CHECK(ms_of(lines) == "43.5; nan; 51");
  CHECK(ms_of(lines, {.where = "name=b"}) == "51");
  CHECK(ms_of(lines, {.where = "metric=http_req_duration,data.tags.name!=b"}) == "43.5; nan");
}

TEST_CASE("JMeter's failures are lost, and no time counts twice") {
  CHECK(ms_of(jmeter_csv) == "40; nan; 70");
  CHECK(ms_of("Time Stamp;ELAPSED;Label;Success\n1;4;a;TRUE\n2;1;a;FALSE\n") == "4; nan");
  CHECK(ms_of(jmeter_csv + jmeter_csv) == "40; nan; 70; 40; nan; 70");
  CHECK(ms_of(jmeter_csv, {.column = "Latency"}) == "39; nan; 60");
  CHECK(ms_of(jmeter_csv, {.where = "label=visit"}) == "112");
  CHECK(ms_of(jmeter_csv, {.where = "label=home-1,api-2"}) == "30; 70");
  CHECK(ms_of(jmeter_csv, {.where = "label=log in, out", .ok = "responseCode=2xx"}) == "2");
  CHECK(ms_of("1700000000000,40,home,200,OK,Group 1-1,text,TRUE,512\n"
              "1700000000050,2,home,503,Busy,Group 1-1,text,FALSE,512\n") == "40; nan");

  CHECK_REFUSED(ms_of(jmeter_csv, {.column = "bytes"}), "has no unit");
  CHECK_REFUSED(ms_of(jmeter_csv, {.where = "label=hom"}), "that column has 'home', 'home-0'");
  CHECK_REFUSED(ms_of(jmeter_csv, {.where = "lable=home"}), "no column 'lable'");
  CHECK_REFUSED(ms_of(jmeter_csv, {.where = "home"}), "COLUMN=VALUE");
  CHECK_REFUSED(ms_of(jmeter_csv, {.ok = "success=yes"}), "every reply is lost");
}

TEST_CASE("hey, vegeta, hyperfine and ApacheBench need no options") {
  CHECK(ms_of("response-time,DNS+dialup,DNS,Request-write,Response-delay,Response-read,"
              "status-code,offset\n0.0047,0.0008,0.0000,0.0001,0.0015,0.0017,503,0.0006\n"
              "0.0466,0.0002,0.0000,0.0001,0.0458,0.0005,200,0.0053\n") == "nan; 46.6");

  CHECK(ms_of("1700000000000000000,200,52000000,0,5,,aGk=,,0,GET,http://a/,QQ==\n"
              "1700000000050000000,0,1700000,0,0,\"Get \"\"a\"\": EOF\",,,1,GET,http://a/,\n") ==
        "52; nan");
  CHECK(ms_of(R"({"code":503,"latency":900,"bytes_out":0,"bytes_in":0,"error":"503","headers":null}
{"code":200,"latency":52000,"bytes_out":0,"bytes_in":5,"error":"","headers":{"A":["b","c"]}})") ==
        "nan; 0.052");
  CHECK(ms_of("{\"seq\":0,\"code\":200,\"latency\":43000000}\n") == "43");
  CHECK_REFUSED(ms_of("{\"seq\":0,\"code\":200,\"latency\":43}\n"), "--trace-unit");

  const std::string first =
      R"({"command":"a, b","mean":9,"times":[0.5,0.25,0.125],"exit_codes":[0,3,null]})";
  const std::string second = R"({"command":"c","times":[2],"parameters":{"delay":"2"}})";
  CHECK(ms_of("{\"results\":[" + first + "]}") == "500; nan; nan");
  const std::string both = "{\"results\":[" + first + "," + second + "]}";
  CHECK_REFUSED(ms_of(both), "--trace-where command=NAME");
  CHECK(ms_of(both, {.where = "command=c"}) == "2000");

  CHECK(ms_of("starttime\tseconds\tctime\tdtime\tttime\twait\n"
              "Wed May 01 12:00:00 2024\t1714564800\t1\t41\t42\t40\n") == "42");
  std::string percentiles = "Percentage served,Time in ms\n";
  for (int percent = 0; percent <= 100; ++percent)
    percentiles += fmt::format("{},{}\n", percent, 10 + percent * percent / 100.0);
  CHECK_THAT(summary_of(parse_trace(percentiles, "t", {})), mentions("median 35 ms, p99 108 ms"));
}

TEST_CASE("a summary is refused as what it is, whichever column is named") {
  const std::vector<std::pair<std::string, std::string>> files{
      {"  Value  Percentile TotalCount 1/(1-Percentile)\n\n5.0 0.0 1 1.00\n#[Mean = 1]\n",
       "HdrHistogram"},
      {"Type,Name,Request Count,Requests/s,Failures/s,50%\nGET,/,9,1,0,40\n", "Locust"},
      {"Label,# Samples,Average,Error %\nhome,9,40,0.00%\n", "JMeter's summary"},
      {"<?xml version=\"1.0\"?>\n<testResults version=\"1.2\">\n", "output_format=csv"},
      {"command,mean,stddev,median\njob,1,0.1,1\n", "--export-json"},
      {R"json({"metrics":{"http_req_duration":{"avg":4,"p(95)":9}}})json", "--out csv=FILE"},
      {"\xff\x96\x7f\003\001\001\006Result\001\010BytesOut\001", "vegeta encode"},
      {"quantile,latency_ms\n0.5,8\n0.9,20\n0.99,130\n", "percentile table"},
      {"Percentage served,Time in ms\n50,8\n90,20\n99,130\n", "percentile table"},
      {"Percentage served,Time in ms\n98,53\n99,0.2\n100,53\n", "-g FILE"},
      {"latency_ms,count\n1,500\n2,30\n5,2\n", "histogram"}};
  for (const auto& one : files) {
    CAPTURE(one.first);
    CHECK_REFUSED(ms_of(one.first), one.second);
    CHECK_REFUSED(ms_of(one.first, {.column = "2", .unit = "ms"}), one.second);
  }
  CHECK_REFUSED(ms_of("p50_ms,p90_ms,p99_ms\n4,9,30\n5,8,35\n"), "is a summary");
  CHECK_REFUSED(ms_of("stat,ms\nmean,9\np50,8\np99,30\n"), "is a summary");
  CHECK(ms_of("latency_ms,max_size,min_size\n4,9,3\n", {}) == "4");
  CHECK(ms_of("w0 (min),w1 (min)\n1,2\n") == "60000 120000");
}

TEST_CASE("JSON is read as a list of numbers or of objects, at any depth") {
  CHECK(ms_of("[0.5, null, 2]", {.unit = "s"}) == "500; nan; 2000");
  CHECK(ms_of("[[1, 2], [3, null]]", {.unit = "ms"}) == "1 2; 3 nan");
  CHECK(ms_of(R"({"w0_ms":[1,3],"w1_ms":[2,4]})") == "1 2; 3 4");
  CHECK(ms_of("[ms]\n4\n") == "4");
  for (const std::string file : {
           R"({"timeout_s":30,"tags":["a"],"run":{"latencies_ms":[12,7]}})",
           R"([{"id":1,"rtt":{"ms":12},"tokens":[1,2,3]},{"rtt":{"ms":7},"id":2}])",
           "{\"took\":\"12ms\",\"note\":\"}\\\"\"}\r\n\r\n{\n  \"took\": \"7 ms\"\n}\n",
           R"({"hosts":[{"name":"a","ms":[12]},{"name":"b","ms":[]},{"name":"c","ms":[7]}]})",
       }) {
    CAPTURE(file);
    CHECK(ms_of(file) == "12; 7");
  }

  const std::string lists = R"({"warm_ms":[90],"measured_ms":[12,7]})";
  CHECK_REFUSED(ms_of(lists), "--trace-column");
  CHECK(ms_of(lists, {.column = "measured_ms"}) == "12; 7");

  const std::string log = "{\"ms\":12}\n{\"event\":\"retry\"}\n{\"ms\":null}\n{\"ms\":7}\n";
  CHECK_REFUSED(ms_of(log), "line 2, key 'ms': there is no value");
  CHECK(ms_of(log, {.ok = "ms!="}) == "12; nan; nan; 7");
  CHECK(ms_of(log, {.where = "ms!="}) == "12; 7");

  CHECK_REFUSED(ms_of(R"({"latency_ms":{"0":12,"1":7}})"), "orient='records'");
  CHECK_REFUSED(ms_of("{\"ms\":1}\n{\"ms\":2}\n{\"ms\":"), "line 3: the JSON is damaged");
  CHECK_REFUSED(ms_of("[1,\nNaN]"), "write null");
  CHECK_REFUSED(ms_of(std::string(100'000, '[')), "more than 64 levels");
}

TEST_CASE("a latency may be a start and a stop") {
  const std::string seconds =
      "key,start,stop\na,1700000000.000000001,1700000000.043180003\nb,1700000001,\n";
  CHECK(parse_trace(seconds, "t", {.unit = "s"}).seconds(0, 0) ==
        Approx(0.043180002).margin(3e-10));
  CHECK(ms_of("start_s,stop_s\n1,3\n2,\n") == "2000; nan");
  CHECK_REFUSED(ms_of(seconds), "--trace-unit");
  CHECK(ms_of(R"([{"start_ns":1700000000000000001,"end_ns":1700000000000000101}])") == "0.0001");
  CHECK(ms_of("begin_s;finish_s;bytes\n1,5;1,75;9\n") == "250");
  CHECK(ms_of("sent,received\n2024-02-29T23:59:59.5Z,2024-03-01 01:00:00.25+01:00\n") == "750");
  CHECK(ms_of("t0,t1\n1700000000,1700000002\n", {.column = "t1-t0", .unit = "s"}) == "2000");
  CHECK(ms_of("started,completed_ms\n1,7\n") == "7");
  CHECK(ms_of("start_ms,time_to_finish_ms\n1,7\n") == "7");
  CHECK(ms_of("start,end,latency_ms\n1,2,7\n") == "7");

  CHECK_REFUSED(ms_of("t0,t1\n1700000000,1700000002\n", {.unit = "s"}), "STOP-START");
  CHECK_REFUSED(ms_of("start,stop,tokens\n1,2,70\n", {.unit = "s"}), "'stop-start'");
  CHECK_REFUSED(ms_of("start_s,stop_s\n2,1\n"), "before the start");
  CHECK_REFUSED(ms_of("start_ms,stop_ms\n1.7E+12,1.7E+12\n"), "all their digits");
  CHECK_REFUSED(ms_of("start,end\n2024-05-01T10:00:00Z,2024-05-01T12:00:01\n"), "differently");
}

TEST_CASE("a status or a size is never a worker") {
  const std::string log = "value,status,bytes\n43,200,512\n2,503,90\n";
  CHECK(ms_of(log, {.unit = "ms", .ok = "status=200"}) == "43; nan");
  CHECK_THAT(parse_trace(log, "t", {.unit = "ms"}).warning, mentions("--trace-ok"));
  CHECK_THAT(parse_trace("4,200\n1,503\n5,200\n", "t", {"1", "ms"}).warning, mentions("'503'"));
  CHECK(parse_trace("ms,status\n4,200\n5,204\n", "t", {}).warning.empty());

  std::string sizes;
  for (int i = 0; i < 8; ++i) sizes += fmt::format("{}.5,{}\n", 40 + i * i % 7, 500 + i * i % 5);
  for (const std::string& file : {sizes, std::string("value,reply\n43,200\n2,503\n41,200\n"),
                                  std::string("connect,total,status\n1,43,200\n")}) {
    CAPTURE(file);
    CHECK_REFUSED(ms_of(file, {.unit = "ms"}), "do not look like two workers");
  }
  CHECK_REFUSED(ms_of("metric,value\nrtt,43\nsent,80\n", {.unit = "ms"}), "metric=NAME");
  CHECK_REFUSED(replay(parse_trace("dns_ms,total_ms\n1,43\n", "t", {}), 1)->check_workers(9),
                "pick the latency with --trace-column");
}

TEST_CASE("the summary gives the count, the median, the p99, the share lost and the source") {
  std::string file = "rtt_ms,code\n";
  for (int i = 1; i <= 250; ++i) file += fmt::format("{},{}\n", 10 * i, i <= 199 ? 200 : 500);
  CHECK(summary_of(parse_trace(file, "t", {.ok = "code=2xx"})) ==
        "t: read 250 samples, median 1 s, p99 1.98 s, 20.4% lost, from column 'rtt_ms', in ms, "
        "lost unless code=2xx");
}
