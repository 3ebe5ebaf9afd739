-- For wrk: counts the replies that equal a file. Arguments: that file, and a body to POST.
local threads = {}

function setup(thread)
  table.insert(threads, thread)
end

function init(args)
  right, expected = 0, io.open(args[1], "rb"):read("*a")
  if args[2] then
    wrk.method, wrk.body = "POST", args[2]
    wrk.headers["content-type"] = "application/json"
  end
end

function response(status, headers, body)
  if status == 200 and body == expected then right = right + 1 end
end

function done(summary)
  print(string.format("counted %d %d %d", threads[1]:get("right"), summary.requests, summary.duration))
end
