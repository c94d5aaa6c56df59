//! GIF, animated PNG and numbered frames.

use crate::common::Folder;
use shadelab::Image;
use std::fs::{self, File};

const CLIP: &str = "render normals --size 64x48 --duration 1 --fps 6";

fn gif_frames(folder: &Folder, name: &str) -> Vec<(u16, Option<Vec<u8>>, Vec<u8>)> {
    let frames = gif::DecodeOptions::new()
        .read_info(File::open(folder.path(name)).unwrap())
        .unwrap()
        .into_iter()
        .map(Result::unwrap);
    frames.map(|frame| (frame.delay, frame.palette, frame.buffer.into_owned())).collect()
}

#[test]
fn numbered_frames_are_the_stills_at_their_times_however_the_job_is_split() {
    let folder = Folder::with(&[]);
    for arguments in [
        format!("{CLIP} -o all-{{frame:4}}.png"),
        format!("{CLIP} -o part-{{frame}}.png --frames 3..5"),
        "render normals --size 64x48 --time 0.5".into(),
    ] {
        folder.prints(&arguments, 0);
    }
    let bytes = |name| fs::read(folder.path(name)).unwrap();
    assert!(
        bytes("all-0003.png") == bytes("normals.png")
            && bytes("all-0004.png") == bytes("part-4.png")
            && bytes("part-3.png") != bytes("part-4.png")
    );
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 6 + 2 + 1);
}

#[test]
fn a_gif_lasts_its_duration_and_a_part_has_the_same_frames() {
    let folder = Folder::with(&[]);
    folder.prints(CLIP, 0);
    folder.prints(&format!("{CLIP} -o part.gif --frames 2..=4"), 0);
    let whole = gif_frames(&folder, "normals.gif");
    assert_eq!((whole.len(), whole.iter().map(|frame| frame.0).sum::<u16>()), (6, 100));
    assert!(whole[2..5] == gif_frames(&folder, "part.gif"));
    assert!(folder.refuses("render normals --duration 1 --fps 60").contains("at most 50"));
    assert!(folder.refuses(&format!("{CLIP} --frames 6..9")).contains("has 6 frames"));
}

#[test]
fn an_animated_png_holds_the_exact_frames() {
    let folder = Folder::with(&[]);
    folder.prints(&format!("{CLIP} -o a.png"), 0);
    folder.prints(&format!("{CLIP} -o {{frame}}.png"), 0);
    let mut reader =
        png::Decoder::new(std::io::BufReader::new(File::open(folder.path("a.png")).unwrap())).read_info().unwrap();
    assert_eq!(reader.info().animation_control.unwrap().num_frames, 6);
    for frame in 0..6 {
        let mut pixels = vec![0; 64 * 48 * 3];
        reader.next_frame(&mut pixels).unwrap();
        let control = reader.info().frame_control.unwrap();
        assert!(
            pixels == Image::open(folder.path(format!("{frame}.png"))).unwrap().pixels().as_flattened()
                && control.delay_den == 6 * control.delay_num
        );
    }
}

#[test]
#[cfg(unix)]
fn an_interrupted_run_leaves_no_half_written_file() {
    for (output, signal) in [("a.gif", "KILL"), ("a.png", "INT"), ("{frame}.png", "INT")] {
        let folder = Folder::with(&[]);
        let mut child = folder.command(&format!("render disco --duration 1000 -o {output}")).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(600));
        std::process::Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
        assert!(!child.wait().unwrap().success());
        for file in fs::read_dir(folder.path("")).unwrap().map(|entry| entry.unwrap().path()) {
            assert!(output.contains("frame") && file.extension().is_some() && Image::open(&file).is_ok(), "{file:?}");
        }
    }
}
