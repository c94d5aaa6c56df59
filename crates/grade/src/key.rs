//! The answer key: the pictures of the solution and of its variants. Making it tests the exercise itself.

use crate::exercise::{Exercise, Variant, View};
use crate::judge::{Backdrop, Verdict, judge};
use shadelab_assets::{Substitute, Substitutes};
use shadelab_base::{Error, Result, files, limits};
use shadelab_compose::Composer;
use shadelab_frame::{Image, to_byte};
use std::path::{Path, PathBuf};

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
    /// One for each view.
    backdrops: Vec<Backdrop>,
    files: Vec<PathBuf>,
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
        let mut composer = Composer::default();
        let at_submit = exercise.place(&exercise.submit);
        let right = vec![exercise.render(&mut composer)?];
        let backdrop = |(view, picture): (&View, Image)| Backdrop {
            background: view.scene.settings.background.0.to_array().map(to_byte),
            picture,
        };
        let backdrops = exercise.views.iter().zip(exercise.render_backdrops(&mut composer)?).map(backdrop).collect();
        let named = exercise.views.iter().flat_map(|view| composer.named_files(&view.scene));
        let files = named.chain([exercise.path.clone()]).collect();
        let mut key = Self { right, wrong: Vec::new(), backdrops, files, exercise };
        let submit = key.exercise.submit.get_ref();
        let read = |(name, path): &(String, PathBuf)| {
            if !composer.assets.shader_files().any(|used| files::is_same(used, path)) {
                let message = format!("`{name}` is to be submitted, but is not a shader that the scene uses");
                return Err(Error::input(message).at(at_submit.clone()));
            }
            Ok(files::text(&files::read(path, limits::SHADER_BYTES)?).replace("\r\n", "\n"))
        };
        let solution = submit.iter().map(read).collect::<Result<Vec<_>>>()?;
        let mut render = |texts: &[String]| {
            let files = submit.iter().zip(texts).map(|((_, path), text)| Substitute {
                original: path.clone(),
                path: path.clone(),
                text: text.as_str().into(),
            });
            composer.assets.substitute(Substitutes { files: files.collect(), confined_to: None });
            key.exercise.render(&mut composer)
        };
        let mut answers = vec![solution.clone()];
        let mut mistakes = Vec::new();
        let (accepted, wrong): (Vec<_>, Vec<_>) = key.exercise.variants.iter().partition(|variant| variant.accept);
        for variant in accepted.into_iter().chain(wrong) {
            let name = &variant.name;
            let place = key.exercise.place(&variant.replace);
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
                    if let Ok(pictures) = pictures {
                        key.right.push(pictures);
                        answers.push(texts.clone());
                    }
                }
            } else if (0..pictures.len()).all(|view| key.best_match(view, &pictures[view]).0.matches) {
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

    /// The files that the exercise names.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    pub(crate) fn compare(&self, view: usize, a: &Image, b: &Image) -> Verdict {
        judge(a, b, &self.backdrops[view])
    }

    /// The verdict against the right answer that suits a picture best, and that answer's picture.
    pub(crate) fn best_match(&self, view: usize, picture: &Image) -> (Verdict, &Image) {
        let against = self.right.iter().map(|answer| (self.compare(view, picture, &answer[view]), &answer[view]));
        let order = |(a, _): &(Verdict, _), (b, _): &(Verdict, _)| {
            b.matches.cmp(&a.matches).then(a.differing.total_cmp(&b.differing))
        };
        against.min_by(order).expect("there is a solution")
    }
}

/// Edits are combined with no more right answers than this, since their number doubles with each.
const MOST_ANSWERS: usize = 7;
