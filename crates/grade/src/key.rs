//! The answer key: the pictures of the solution and of its variants. Making it tests the exercise itself.

use crate::exercise::{Exercise, Variant};
use shadelab_base::{Error, Result, files, limits};
use shadelab_frame::{Image, Tolerance, to_byte};
use shadelab_scene::{Assets, Substitute, Substitutes};
use std::path::Path;

/// A known way to get it wrong.
pub(crate) struct Mistake {
    pub name: String,
    pub hint: Option<String>,
    pub pictures: Vec<Image>,
}

pub struct Key {
    pub(crate) exercise: Exercise,
    /// Each right answer's pictures, the solution's first.
    pub(crate) right: Vec<Vec<Image>>,
    pub(crate) wrong: Vec<Mistake>,
}

/// The submitted files' texts with a variant's edit, if it finds its place in any.
fn edited(texts: &[String], variant: &Variant) -> Option<Vec<String>> {
    let [from, to] = variant.replace.get_ref().each_ref().map(|text| text.replace("\r\n", "\n"));
    (!from.is_empty() && texts.iter().any(|text| text.contains(&from)))
        .then(|| texts.iter().map(|text| text.replace(&from, &to)).collect())
}

impl Key {
    pub fn open(input: &Path) -> Result<Self> {
        let exercise = Exercise::open(input)?;
        let (mut assets, at_submit) = (Assets::default(), exercise.place(&exercise.submit));
        let mut key = Self { right: vec![exercise.render(&mut assets)?], wrong: Vec::new(), exercise };
        let submit = key.exercise.submit.get_ref();
        let used = Vec::from_iter(assets.shader_files().filter_map(|file| file.canonicalize().ok()));
        let read = |(name, path): &(String, std::path::PathBuf)| match path
            .canonicalize()
            .is_ok_and(|path| used.contains(&path))
        {
            true => Ok(files::text(&files::read(path, limits::SHADER_BYTES)?).replace("\r\n", "\n")),
            false => Err(Error::input(format!("`{name}` is to be submitted, but is not a shader that the scene uses"))
                .at(at_submit.clone())),
        };
        let solution = submit.iter().map(read).collect::<Result<Vec<_>>>()?;
        let mut render = |texts: &[String]| {
            let files = submit.iter().zip(texts).map(|((_, path), text)| Substitute {
                original: path.clone(),
                path: path.clone(),
                text: text.as_str().into(),
            });
            assets.substitute(Substitutes { files: files.collect(), confined_to: None });
            key.exercise.render(&mut assets)
        };
        let (mut answers, mut mistakes) = (vec![solution.clone()], Vec::new());
        let (accepted, wrong): (Vec<_>, Vec<_>) = key.exercise.variants.iter().partition(|variant| variant.accept);
        for variant in accepted.into_iter().chain(wrong) {
            let (name, place) = (&variant.name, key.exercise.place(&variant.replace));
            let refuse = |why: &str| Error::input(format!("the variant `{name}` {why}")).at(place.clone());
            let texts = edited(&solution, variant)
                .ok_or_else(|| refuse("replaces text that is in none of the files to be submitted"))?;
            let pictures = render(&texts).map_err(|error| refuse(&format!("does not draw: {}", error.message())))?;
            if variant.accept {
                // Two right edits are still right together, and any mistake can be made in any right answer.
                let combined =
                    Vec::from_iter(answers[1..].iter().take(MOST_ANSWERS).filter_map(|answer| edited(answer, variant)));
                for (texts, pictures) in [(texts, Ok(pictures))]
                    .into_iter()
                    .chain(combined.into_iter().map(|texts| (texts.clone(), render(&texts))))
                {
                    pictures.into_iter().for_each(|pictures| {
                        key.right.push(pictures);
                        answers.push(texts.clone());
                    });
                }
            } else if (0..pictures.len()).all(|view| key.best_match(view, &pictures[view]).0) {
                return Err(refuse("looks like a right answer in every view; add a view that shows its mistake"));
            } else {
                let others =
                    answers[1..].iter().take(MOST_ANSWERS).filter_map(|answer| render(&edited(answer, variant)?).ok());
                mistakes.extend([pictures].into_iter().chain(others).map(|pictures| Mistake {
                    name: name.clone(),
                    hint: variant.hint.clone(),
                    pictures,
                }));
            }
        }
        Ok(Self { wrong: mistakes, ..key })
    }

    /// Whether a view's two pictures match, and the share that differs of the pixels that either covers.
    pub(crate) fn compare(&self, view: usize, a: &Image, b: &Image) -> (bool, f64) {
        let (tolerance, background) =
            (Tolerance::default(), self.exercise.views[view].scene.settings.background.0.to_array().map(to_byte));
        let covered = a.pixels().iter().zip(b.pixels()).filter(|(a, b)| **a != background || **b != background).count();
        let differing =
            a.compare(b, tolerance).map_or(1.0, |found| found.differing_pixels as f64 / covered.max(1) as f64);
        (differing <= tolerance.differing, differing)
    }

    /// As [`Self::compare`] with the nearest right answer, and that answer's picture.
    pub(crate) fn best_match(&self, view: usize, picture: &Image) -> (bool, f64, &Image) {
        let against = self.right.iter().map(|answer| (self.compare(view, picture, &answer[view]), &answer[view]));
        let ((matches, differing), expected) =
            against.min_by(|a, b| a.0.1.total_cmp(&b.0.1)).expect("there is a solution");
        (matches, differing, expected)
    }
}

/// Edits are combined with no more right answers than this, since their number doubles with each.
const MOST_ANSWERS: usize = 7;
