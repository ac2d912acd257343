//! The bar chart of the headline ratios.

const LEFT: f64 = 300.0;
/// The width of a ratio of 1.
const UNIT: f64 = 250.0;
const TOP: f64 = 44.0;
const PITCH: f64 = 24.0;

/// A bar for each label and ratio, and a line at 1.
pub fn svg(title: &str, bars: &[(String, f64)]) -> String {
    let text = |x: f64, y: f64, anchor: &str, words: &str| {
        format!(r#"<text x="{x:.0}" y="{y}" text-anchor="{anchor}">{words}</text>"#)
    };
    let (level, bottom) = (LEFT + UNIT, TOP + PITCH * bars.len() as f64);
    let mut shapes = vec![format!(
        r#"<g font-size="15" font-weight="bold">{}</g>"#,
        text(360.0, 24.0, "middle", title)
    )];
    for (row, (label, ratio)) in bars.iter().enumerate() {
        let (y, width) = (TOP + PITCH * row as f64, UNIT * ratio);
        shapes.extend([
            text(LEFT - 8.0, y + 13.0, "end", label),
            format!(
                r##"<rect x="{LEFT}" y="{y}" width="{width:.1}" height="18" fill="#1a66b3"/>"##
            ),
            format!(
                r#"<g fill="white">{}</g>"#,
                text(LEFT + 6.0, y + 13.0, "start", &format!("{ratio:.2}"))
            ),
        ]);
    }
    shapes.extend([
        format!(
            r##"<path d="M{level} {}V{bottom}" stroke="#d98a1f" stroke-width="2"/>"##,
            TOP - 6.0
        ),
        text(level, bottom + 14.0, "middle", "as fast as cuRAND"),
    ]);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 720 {}\" font-family=\"sans-serif\" \
         font-size=\"12\">\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{}\n</svg>\n",
        bottom + PITCH,
        shapes.join("\n")
    )
}
