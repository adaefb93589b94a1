//! Start-up against spec size, on logarithmic axes.

use std::fmt::Write;

const SERIES: [(&str, &str); 5] = [
    ("mcp-openapi-schema-explorer", "#c2410c"),
    ("@ivotoby/openapi-mcp-server", "#a16207"),
    ("specbake serve", "#7c3aed"),
    ("a generated server", "#0369a1"),
    ("an empty rmcp server", "#6b7280"),
];

/// Each of `starts` is a count of operations, and the seconds of each series that has a figure for it.
pub fn svg(starts: &[(usize, [Option<f64>; 5])]) -> String {
    let x = |operations: f64| 70.0 + (operations.max(5.0) / 5.0).log10() * 125.0;
    let y = |seconds: f64| 330.0 - (seconds / 3e-4).log10() * 60.0;
    let mut svg = String::from(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 780 380" font-family="sans-serif" font-size="13"><rect width="780" height="380" fill="#fff"/>"##,
    );
    svg += "\n<text x=\"70\" y=\"22\" font-weight=\"bold\">Spawn to first answer</text><text x=\"305\" y=\"372\" text-anchor=\"middle\">operations in the spec</text>\n";
    for (seconds, label) in [(1e-3, "1 ms"), (1e-2, "10 ms"), (0.1, "100 ms"), (1.0, "1 s"), (10.0, "10 s")] {
        _ = writeln!(
            svg,
            r##"<path d="M70 {0:.0}H545" stroke="#e5e7eb"/><text x="62" y="{0:.0}" dy="4" text-anchor="end">{label}</text>"##,
            y(seconds)
        );
    }
    for operations in [10.0, 100.0, 1000.0, 10_000.0] {
        _ = writeln!(
            svg,
            r##"<path d="M{0:.0} 35V330" stroke="#e5e7eb"/><text x="{0:.0}" y="350" text-anchor="middle">{operations}</text>"##,
            x(operations)
        );
    }
    for (series, (name, colour)) in SERIES.into_iter().enumerate() {
        let radius = if series == 4 { 2.5 } else { 5.0 };
        let dot = |x: f64, y: f64| format!(r#"<circle cx="{x:.0}" cy="{y:.0}" r="{radius}" fill="{colour}"/>"#);
        svg.extend(
            starts.iter().filter_map(|(operations, seconds)| Some(dot(x(*operations as f64), y(seconds[series]?)))),
        );
        let line = 70.0 + 24.0 * series as f64;
        _ = writeln!(svg, r#"{}<text x="580" y="{line}" dy="4">{name}</text>"#, dot(568.0, line));
    }
    svg + "</svg>\n"
}
