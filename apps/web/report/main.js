const results = JSON.parse(document.getElementById("results")?.textContent ?? "");
d3.select("body").append("h1").text(results.name);
