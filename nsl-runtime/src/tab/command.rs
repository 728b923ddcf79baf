//! What a page says to its tab: words with spaces between them.

use std::time::Duration;

use crate::scene::Gesture;

#[derive(Debug, PartialEq)]
pub(super) enum Command<'a> {
    Gesture(Gesture<'a>),
    /// What to add to the round trip, and the share of packets to lose each way.
    Weather {
        latency: Duration,
        loss: f64,
    },
    /// The page is done with a picture.
    Shown,
    Leave,
}

impl Command<'_> {
    pub fn parse(line: &str) -> Option<Command<'_>> {
        let place = |x: &str, y: &str| {
            Some([x.parse().ok()?, y.parse().ok()?]).filter(|at: &[f64; 2]| at.iter().all(|it| it.is_finite()))
        };
        Some(match Vec::from_iter(line.split(' '))[..] {
            ["key", code, way] => Command::Gesture(Gesture::Key { code, is_down: way == "down" }),
            ["pointer", x, y] => Command::Gesture(Gesture::Pointer { at: place(x, y)? }),
            ["button", button, way, x, y] => Command::Gesture(Gesture::Button {
                button: button.parse().ok()?,
                is_down: way == "down",
                at: place(x, y)?,
            }),
            ["blur"] => Command::Gesture(Gesture::Blur),
            ["weather", milliseconds, percent] => Command::Weather {
                latency: Duration::from_millis(milliseconds.parse::<u16>().ok()?.into()),
                loss: f64::from(percent.parse::<u8>().ok()?) / 100.0,
            },
            ["shown"] => Command::Shown,
            ["leave"] => Command::Leave,
            _ => return None,
        })
    }
}

#[test]
fn a_line_is_a_whole_command_or_none() {
    let click = Gesture::Button { button: 2, is_down: false, at: [-1.5, 1e-7] };
    assert_eq!(Command::parse("button 2 up -1.5 1e-7"), Some(Command::Gesture(click)));
    for line in ["", "key A", "pointer NaN 0", "pointer 0 Infinity", "button 256 up 0 0", "weather -1 0", "blur "] {
        assert_eq!(Command::parse(line), None, "{line}");
    }
}
