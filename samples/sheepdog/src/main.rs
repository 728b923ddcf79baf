//! Drive the flock into the pen. The rules are in `world/pasture.nsl`.

mod draw;
mod game;

mod pasture {
    nsl_runtime::include_world!("pasture");
}

use std::error::Error;
use std::{env, process};

use macroquad::prelude::*;

use crate::draw::Painter;
use crate::game::Game;

const SCREENSHOT_FRAME: u64 = 60;

fn main() {
    let screenshot = match &env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => None,
        [option, file] if option == "--screenshot" => Some(file.clone()),
        _ => {
            eprintln!("usage: sheepdog [--screenshot FILE.png]");
            process::exit(2);
        }
    };
    let window_title = "Sheepdog".to_owned();
    let window = Conf { window_title, window_width: 960, window_height: 600, sample_count: 4, ..Conf::default() };
    macroquad::Window::from_config(window, async {
        if let Err(error) = play(screenshot).await {
            eprintln!("error: {error}");
            process::exit(1);
        }
    });
}

async fn play(screenshot: Option<String>) -> Result<(), Box<dyn Error>> {
    let mut seed = 0;
    let mut game = Game::start(seed)?;
    let painter = Painter::new(game.view())?;
    while !is_key_pressed(KeyCode::Escape) {
        if is_key_pressed(KeyCode::N) {
            seed += 1;
            game = Game::start(seed)?;
        }
        game.update(get_frame_time())?;
        painter.draw(&game)?;
        if let Some(file) = screenshot.as_ref().filter(|_| game.view().frame() >= SCREENSHOT_FRAME) {
            save_screenshot(file);
            break;
        }
        next_frame().await;
    }
    Ok(())
}

fn save_screenshot(file: &str) {
    let mut image = get_screen_data();
    // Drawing in a translucent colour leaves the screen's own alpha below 1.
    image.get_image_data_mut().iter_mut().for_each(|[.., alpha]| *alpha = u8::MAX);
    image.export_png(file);
}
