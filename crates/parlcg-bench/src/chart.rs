//! The bar chart of the headline rates.

const LEFT: f64 = 100.0;
const SPAN: f64 = 560.0;
const TOP: f64 = 70.0;
const BAR: f64 = 16.0;
const COLOURS: [&str; 3] = ["#1a66b3", "#d98a1f", "#9aa3ad"];

/// For each label, a bar for each of `series`, and a line at `ceiling`.
pub fn svg(title: &str, series: [&str; 3], groups: &[(&str, [f64; 3])], ceiling: f64) -> String {
    let text = |x: f64, y: f64, anchor: &str, words: &str| {
        format!(r#"<text x="{x:.0}" y="{y}" text-anchor="{anchor}">{words}</text>"#)
    };
    let bar = |x: f64, y: f64, width: f64, colour: &str| {
        format!(r#"<rect x="{x}" y="{y}" width="{width:.1}" height="14" fill="{colour}"/>"#)
    };
    let pitch = BAR * (series.len() + 1) as f64;
    let (right, bottom) = (LEFT + SPAN, TOP + pitch * groups.len() as f64 - BAR / 2.0);
    let mut shapes = vec![
        format!(r#"<g font-size="15" font-weight="bold">{}</g>"#, text(LEFT, 24.0, "start", title)),
        format!(r##"<path d="M{right} 62V{bottom}" stroke="#444" stroke-dasharray="4"/>"##),
        text(
            right + 50.0,
            bottom + BAR,
            "end",
            &format!("a kernel that only stores: {ceiling:.0}"),
        ),
    ];
    for (place, (name, colour)) in series.iter().zip(COLOURS).enumerate() {
        let x = LEFT + 190.0 * place as f64;
        shapes.extend([bar(x, 38.0, 14.0, colour), text(x + 20.0, 50.0, "start", name)]);
    }
    for (row, (label, rates)) in groups.iter().enumerate() {
        let top = TOP + pitch * row as f64;
        shapes.push(text(LEFT - 8.0, top + BAR + 12.0, "end", label));
        for (place, (rate, colour)) in rates.iter().zip(COLOURS).enumerate() {
            let (y, width) = (top + BAR * place as f64, SPAN * rate / ceiling);
            let figure = text(LEFT + width - 5.0, y + 11.0, "end", &format!("{rate:.0}"));
            shapes
                .extend([bar(LEFT, y, width, colour), format!(r#"<g fill="white">{figure}</g>"#)]);
        }
    }
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 720 {}\" font-family=\"sans-serif\" \
         font-size=\"12\">\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{}\n</svg>\n",
        bottom + 2.0 * BAR,
        shapes.join("\n")
    )
}
