//! Text with places where a line may break, and the choice among them.

const COLUMNS: usize = 120;
const INDENT: &str = "    ";

enum Piece<'text> {
    Text(&'text str),
    /// A `//` comment. It may run past the margin, since breaking the code before it would not help.
    Remark(&'text str),
    /// A line end inside a comment whose lines stay where they are.
    Unindented,
    /// A line end inside a comment whose lines are indented as its first is.
    Aligned,
    LineEnd,
    BlankLine,
    /// A line end if the group is broken, and otherwise this text.
    Break(Group, &'static str),
    /// A comma if the group is broken.
    Comma(Group),
    Begin(Group),
    Indent(isize),
}

/// Pieces whose breaks are all taken, or none.
#[derive(Clone, Copy)]
pub(super) struct Group(usize);

#[derive(Default)]
struct Extent {
    end: usize,
    holds_line_end: bool,
    /// Its one break leads it, and is taken only if the first line of the rest would not fit.
    fills: bool,
}

impl Extent {
    fn must_break(&self) -> bool {
        self.holds_line_end && !self.fills
    }
}

#[derive(Default)]
pub(super) struct Page<'text> {
    pieces: Vec<Piece<'text>>,
    groups: Vec<Extent>,
    open: Vec<Group>,
}

impl<'text> Page<'text> {
    pub fn text(&mut self, text: &'text str) {
        self.pieces.push(Piece::Text(text));
    }

    pub fn remark(&mut self, text: &'text str) {
        self.pieces.push(Piece::Remark(text));
    }

    pub fn line_end(&mut self, with_blank_line: bool) {
        self.pieces.extend(with_blank_line.then_some(Piece::BlankLine));
        self.pieces.push(Piece::LineEnd);
        self.break_group();
    }

    pub fn line_end_in_comment(&mut self, is_aligned: bool) {
        self.pieces.push(if is_aligned { Piece::Aligned } else { Piece::Unindented });
        self.break_group();
    }

    pub fn line_end_or(&mut self, unbroken: &'static str) {
        self.pieces.push(Piece::Break(self.innermost(), unbroken));
    }

    pub fn comma_if_broken(&mut self) {
        self.pieces.push(Piece::Comma(self.innermost()));
    }

    pub fn indent(&mut self, levels: isize) {
        self.pieces.push(Piece::Indent(levels));
    }

    pub fn begin(&mut self) {
        let group = Group(self.groups.len());
        self.groups.push(Extent::default());
        self.open.push(group);
        self.pieces.push(Piece::Begin(group));
    }

    /// Begins a group that goes on this line if it fits, and otherwise on the next.
    pub fn begin_filling(&mut self) {
        self.begin();
        let group = self.innermost();
        self.groups[group.0].fills = true;
    }

    pub fn end(&mut self) {
        let extent = &mut self.groups[self.open.pop().expect("a group is open").0];
        extent.end = self.pieces.len();
        if extent.holds_line_end {
            self.break_group();
        }
    }

    /// Breaks the innermost group, and so those around it.
    pub fn break_group(&mut self) {
        if let Some(group) = self.open.last() {
            self.groups[group.0].holds_line_end = true;
        }
    }

    fn innermost(&self) -> Group {
        *self.open.last().expect("a group is open")
    }

    pub fn print(&self) -> String {
        let (mut output, mut column, mut depth) = (String::new(), 0, 0_usize);
        let mut broken = vec![false; self.groups.len()];
        let (mut unbroken_until, mut line_depth) = (0, 0);
        for (at, piece) in self.pieces.iter().enumerate() {
            let text = match *piece {
                Piece::Text(text) | Piece::Remark(text) => text,
                Piece::Break(group, text) if !broken[group.0] => text,
                Piece::Comma(group) => {
                    if broken[group.0] {
                        ","
                    } else {
                        ""
                    }
                }
                Piece::Unindented | Piece::BlankLine => {
                    output.push('\n');
                    column = 0;
                    continue;
                }
                Piece::Aligned | Piece::LineEnd | Piece::Break(..) => {
                    if !matches!(piece, Piece::Aligned) {
                        line_depth = depth;
                    }
                    output.push('\n');
                    output.extend(std::iter::repeat_n(INDENT, line_depth));
                    column = line_depth * INDENT.len();
                    continue;
                }
                Piece::Begin(group) => {
                    let extent = &self.groups[group.0];
                    if at >= unbroken_until {
                        broken[group.0] = extent.must_break() || !self.fits(at, extent.end, column);
                        if !broken[group.0] && !extent.holds_line_end {
                            unbroken_until = extent.end;
                        }
                    }
                    continue;
                }
                Piece::Indent(levels) => {
                    depth = depth.saturating_add_signed(levels);
                    continue;
                }
            };
            output.push_str(text);
            column += text.chars().count();
        }
        output
    }

    /// Whether the pieces of a group, and those after it, stay within the margin up to the first place for a break.
    fn fits(&self, start: usize, end: usize, mut column: usize) -> bool {
        for (at, piece) in self.pieces.iter().enumerate().skip(start) {
            let may_break = |group: Group| at >= end || self.groups[group.0].must_break();
            column += match *piece {
                Piece::Break(group, _) if may_break(group) => break,
                Piece::Remark(_) | Piece::Unindented | Piece::Aligned | Piece::LineEnd | Piece::BlankLine => break,
                Piece::Text(text) | Piece::Break(_, text) => text.chars().count(),
                Piece::Comma(group) => usize::from(may_break(group)),
                Piece::Begin(_) | Piece::Indent(_) => 0,
            };
            if column > COLUMNS {
                return false;
            }
        }
        true
    }
}
