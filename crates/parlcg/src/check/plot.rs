//! A picture of a generator's lattice, as SVG.

use std::array::from_fn;

use super::cloud::{Cloud, Point, cross, dot, length};
use super::sample::LARGEST_SAMPLE;
use super::usage::Usage;

/// The side of each panel, and the space around it, in pixels.
const PANEL: f64 = 440.0;
const MARGIN: f64 = 30.0;
/// How many lines cross the square, and how many planes the cube, when they are zoomed in.
const LINES: f64 = 30.0;
const PLANES: f64 = 12.0;
/// A direction from which a cube looks like one.
const OBLIQUE: Point = [0.45, 0.83, 0.33];

impl Usage {
    /// An SVG picture of successive pairs and triples, scaled and turned so that a lattice shows.
    ///
    /// ```
    /// use parlcg::{Lcg, Stream, check::Usage};
    ///
    /// let randu = Stream::<u32>::native(Lcg::new(65_539, 0, 1 << 31)?.seed(1))?;
    /// assert!(Usage::new(&randu).plot().starts_with("<svg"));
    /// # Ok::<(), parlcg::Error>(())
    /// ```
    pub fn plot(&self) -> String {
        let sample = self.sample(LARGEST_SAMPLE);
        let pairs = Cloud::new(self, &sample, 2, LINES);
        let triples = Cloud::new(self, &sample, 3, PLANES);
        let flat = View { right: [1.0, 0.0, 0.0], up: [0.0, 1.0, 0.0] };
        let left = panel(&pairs, &flat, ["pairs", "square", "Lines"]);
        let right = panel(&triples, &View::edge_on(triples.normal), ["triples", "cube", "Planes"]);

        let stride =
            if self.stride > 1 { format!(", stride {}", self.stride) } else { String::new() };
        let title = format!("{}{stride}", self.algorithm);
        let (width, height) = (2.0 * PANEL + 3.0 * MARGIN, PANEL + 4.0 * MARGIN);
        let (top, second) = (1.5 * MARGIN, PANEL + 2.0 * MARGIN);
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13">
<title>Successive pairs and triples of {title}</title>
<rect width="100%" height="100%" fill="white"/>
<text x="{MARGIN}" y="{MARGIN}" font-weight="bold">{title}</text>
<g transform="translate({MARGIN} {top})">{left}</g>
<g transform="translate({second} {top})">{right}</g>
</svg>
"#
        )
    }
}

/// A parallel projection, by two perpendicular unit vectors.
struct View {
    right: Point,
    up: Point,
}

impl View {
    /// An upright view along the planes that have this `normal`, so that each is a line.
    fn edge_on(normal: Option<Point>) -> Self {
        let unit = |vector: Point| vector.map(|x| x / length(vector));
        let normal = normal.map_or([0.0; 3], unit);
        let eye = unit(from_fn(|i| OBLIQUE[i] - dot(OBLIQUE, normal) * normal[i]));
        let right = unit(cross([0.0, 0.0, 1.0], eye));
        Self { right, up: cross(eye, right) }
    }

    /// Where `point` falls in a panel that just holds the unit cube.
    fn pixel(&self, point: Point) -> String {
        let extent = |axis: Point| axis.iter().map(|x| x.abs()).sum::<f64>();
        let scale = PANEL / extent(self.right).max(extent(self.up));
        let along = |axis| dot(point.map(|x| x - 0.5), axis) * scale;
        format!("{:.1} {:.1}", PANEL / 2.0 + along(self.right), PANEL / 2.0 - along(self.up))
    }

    /// The edges of the unit cube, as a path.
    fn frame(&self) -> String {
        let corner = |bits: u8| self.pixel(from_fn(|axis| (bits >> axis & 1).into()));
        let edges = (0..8).flat_map(|from| [1, 2, 4].map(|axis| (from, from | axis)));
        let edges = edges.filter(|(from, to)| from != to);
        edges.map(|(from, to)| format!("M{}L{}", corner(from), corner(to))).collect()
    }
}

fn panel(cloud: &Cloud, view: &View, [tuples, window, planes]: [&str; 3]) -> String {
    let dots: String = cloud.points.iter().map(|&it| format!("M{}h0", view.pixel(it))).collect();
    let source = if cloud.computed { "The lattice of" } else { "Successive" };
    let place = match cloud.side {
        1.0 => format!("the unit {window}"),
        side => format!("a {window} of side {side:.1e}"),
    };
    let finding = match cloud.normal {
        Some(normal) => format!("{planes} {:.1e} apart hold them all.", length(normal).recip()),
        None => "This generator's output is not a scalar LCG's lattice.".to_owned(),
    };
    let (frame, caption) = (view.frame(), PANEL + MARGIN);
    format!(
        r##"
<path fill="none" stroke="#aaa" d="{frame}"/>
<path stroke="#14508c" stroke-width="2.4" stroke-linecap="round" d="{dots}"/>
<text y="{caption}">{source} {tuples}, in {place}.</text>
<text y="{caption}" dy="18">{finding}</text>
"##
    )
}
