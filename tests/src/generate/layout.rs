//! Line breaks and indentation, for whoever has to read a program that failed.

const INDENT: &str = "    ";

/// Puts braces around statements, on one line where they are few and short.
pub fn block(statements: &[String]) -> String {
    const MOST_IN_LINE: usize = 140;
    let line = statements.join(" ");
    if line.is_empty() {
        "{ }".to_owned()
    } else if line.len() <= MOST_IN_LINE && !line.contains('\n') {
        format!("{{ {line} }}")
    } else {
        format!("{{\n{}\n}}", statements.join("\n"))
    }
}

/// Indents each line by the blocks that are open around it.
pub fn indent(source: &str) -> String {
    let mut depth = 0;
    let mut indented = String::new();
    for line in source.lines() {
        depth -= usize::from(line.starts_with('}'));
        indented += &format!("{}{line}\n", INDENT.repeat(depth));
        depth += usize::from(line.ends_with('{') && !line.starts_with("//"));
    }
    indented
}
