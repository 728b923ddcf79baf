//! Colours, which are `int`s of the form `0xTTRRGGBB`: transparency, red, green and blue.
//!
//! A world may keep them in fields, so their bits never change between releases.

use nsl_std::Float;

fn unit(part: Float) -> Float {
    part.max(Float::ZERO).min(Float::ONE)
}

fn byte(most: i64, part: Float) -> i64 {
    (Float::from_int(most) * unit(part)).round().to_int()
}

/// `rgb(red, green, blue)`.
pub fn rgb(red: Float, green: Float, blue: Float) -> i64 {
    byte(255, red) << 16 | byte(255, green) << 8 | byte(255, blue)
}

/// `hsv(hue, saturation, value)`.
pub fn hsv(hue: Float, saturation: Float, value: Float) -> i64 {
    let [red, green, blue] = [5, 3, 1].map(|offset| {
        let sector = (hue - hue.floor()) * Float::from_int(6) + Float::from_int(offset);
        let sector = if sector.to_int() >= 6 { sector - Float::from_int(6) } else { sector };
        unit(value) * (Float::ONE - unit(saturation) * unit(sector.min(Float::from_int(4) - sector)))
    });
    rgb(red, green, blue)
}

/// `fade(color, opacity)`.
pub fn fade(color: i64, opacity: Float) -> i64 {
    (255 - byte(!color >> 24 & 0xff, opacity)) << 24 | color & 0xff_ffff
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_are_clamped_and_hues_go_round() {
        let [half, two] = [Float::lit("0.5"), Float::from_int(2)];
        assert_eq!(rgb(two, half, -two), 0xff8000);
        let hues = ["0", "0.25", "0.5", "0.75", "1", "-0.25"].map(|hue| hsv(Float::lit(hue), two, Float::ONE));
        assert_eq!(hues, [0xff0000, 0x80ff00, 0x00ffff, 0x8000ff, 0xff0000, 0x8000ff]);
        assert_eq!([hsv(half, Float::ZERO, half), hsv(Float::MIN, half, two)], [0x808080, 0xff8080]);
    }

    #[test]
    fn fading_multiplies_opacity() {
        let half = Float::lit("0.5");
        assert_eq!([fade(0x123456, half), fade(fade(0x123456, half), half)], [0x7f12_3456, 0xbf12_3456]);
        assert_eq!([fade(0x123456, Float::MAX), fade(-1, Float::ONE)], [0x123456, 0xffff_ffff]);
    }
}
