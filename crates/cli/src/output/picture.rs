//! Graphs as DOT text or SVG drawings. Labels are always plain text.

use std::fmt;

use anyhow::{Result, ensure};
use layout::backends::svg::SVGWriter;
use layout::core::base::Orientation;
use layout::core::geometry::Point;
use layout::core::style::{LineStyleKind, StyleAttr};
use layout::std_shapes::shapes::{self, Element, ShapeKind};
use layout::topo::layout::VisualGraph;
use petgraph::dot::{Config, Dot};
use petgraph::graph::{DiGraph, EdgeReference, NodeIndex};

/// Layout takes more than quadratic time, and nobody can read a larger drawing.
const MAX_SVG_NODES: usize = 300;
const MAX_SVG_ARROWS: usize = 600;

const FONT_SIZE: usize = 13;
/// The width of a monospace character, as a share of the font size.
const CHAR_WIDTH: f64 = 0.61;
const PADDING: f64 = 20.0;

/// Boxes of text, joined by arrows.
#[derive(Default)]
pub(crate) struct Picture(DiGraph<String, Arrow>);

#[derive(Clone, Default)]
pub(crate) struct Arrow {
    pub(crate) label: String,
    pub(crate) is_dashed: bool,
}

impl fmt::Display for Arrow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.label)
    }
}

impl Picture {
    /// Adds a box. Its text may have several lines.
    pub(crate) fn add_box(&mut self, text: String) -> NodeIndex {
        self.0.add_node(text)
    }

    pub(crate) fn add_arrow(&mut self, from: NodeIndex, to: NodeIndex, arrow: Arrow) {
        self.0.add_edge(from, to, arrow);
    }

    /// Adds all of `other` beside what is there.
    pub(crate) fn append(&mut self, other: Self) {
        let (nodes, edges) = other.0.into_nodes_edges();
        let boxes: Vec<_> = nodes.into_iter().map(|node| self.add_box(node.weight)).collect();
        for edge in edges {
            self.add_arrow(boxes[edge.source().index()], boxes[edge.target().index()], edge.weight);
        }
    }

    pub(crate) fn dot(&self) -> String {
        let style = |_, edge: EdgeReference<Arrow>| {
            if edge.weight().is_dashed { "style = dashed " } else { "" }.to_owned()
        };
        let content =
            Dot::with_attr_getters(&self.0, &[Config::GraphContentOnly], &style, &|_, _| {
                String::new()
            });
        // Graphviz reads HTML entities in labels.
        let content = content.to_string().replace('&', "&amp;");
        format!("digraph {{\n    node [ shape = box fontname = monospace ]\n{content}}}\n")
    }

    /// `narrow` tells the user how to ask for a smaller graph.
    pub(crate) fn svg(&self, narrow: &str) -> Result<String> {
        let (nodes, arrows) = (self.0.node_count(), self.0.edge_count());
        ensure!(nodes > 0, "there is nothing to draw");
        ensure!(
            nodes <= MAX_SVG_NODES && arrows <= MAX_SVG_ARROWS,
            "the picture has {nodes} boxes and {arrows} arrows, past the limit of {MAX_SVG_NODES} \
             and {MAX_SVG_ARROWS}; {narrow}, or use --format dot"
        );
        let mut drawing = VisualGraph::new(Orientation::TopToBottom);
        let boxes: Vec<_> =
            self.0.node_weights().map(|text| drawing.add_node(text_box(text))).collect();
        for edge in self.0.raw_edges() {
            let mut arrow = shapes::Arrow::simple(&xml_text(&edge.weight.label));
            arrow.look = style();
            if edge.weight.is_dashed {
                arrow.line_style = LineStyleKind::Dashed;
            }
            drawing.add_edge(arrow, boxes[edge.source().index()], boxes[edge.target().index()]);
        }
        let mut writer = SVGWriter::new();
        drawing.do_it(false, false, false, &mut writer);
        Ok(writer.finalize().replacen("Times, serif", "monospace", 1) + "\n")
    }
}

fn style() -> StyleAttr {
    StyleAttr { font_size: FONT_SIZE, line_width: 1, ..StyleAttr::simple() }
}

/// The library centres each line, so padding them to one width aligns them left.
fn text_box(text: &str) -> Element {
    let width = text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
    let padded: Vec<_> = text.lines().map(|line| xml_text(&format!("{line:width$}"))).collect();
    let size = Point::new(width as f64 * CHAR_WIDTH, padded.len() as f64).scale(FONT_SIZE as f64);
    let shape = ShapeKind::new_box(&padded.join("\n"));
    Element::create(shape, style(), Orientation::TopToBottom, size.add(Point::splat(PADDING)))
}

/// SVG collapses ordinary spaces, and XML forbids U+FFFE and U+FFFF.
fn xml_text(text: &str) -> String {
    text.replace(' ', "\u{a0}").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
