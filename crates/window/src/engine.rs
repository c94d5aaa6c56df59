//! The thread that does all slow work. Of the frames asked for while it was busy, it makes only the last.

use crate::guides::{Guide, Guides};
use crate::inspect::{Inspect, Inspection};
use crate::watch::{self, Watch};
use eframe::egui::ColorImage;
use glam::Mat4;
use shadelab_base::{Error, Result};
use shadelab_compose::{Audit, Composer, Composition, Timeline, View};
use shadelab_cpu::Cpu;
use shadelab_frame::{Backend, Frame};
use shadelab_scene::Scene;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

/// An editor's save is several events. A file is read once none has come for this long.
const QUIET: Duration = Duration::from_millis(12);

pub(crate) struct Order {
    /// The scene, and the one beside it in a split view.
    pub scenes: Vec<Scene>,
    pub guides: Vec<Guide>,
    pub inspect: Inspect,
    /// Which of the scenes the pinned pixel is in.
    pub inspected_side: usize,
    /// The target to show in place of the picture.
    pub target: Option<String>,
    pub on_cpu: bool,
    /// Whether what the shaders declare may have changed.
    pub audit: bool,
}

enum Request {
    Open(PathBuf),
    Draw(Order),
    Changed(PathBuf),
    Stop,
}

pub(crate) enum Picture {
    Drawn(ColorImage),
    /// For the window's own OpenGL context to draw: the frame, after those that it depends on.
    Composed(Vec<Frame>),
}

pub(crate) struct Shown {
    pub pictures: Vec<Picture>,
    pub view: View,
    pub clip_from_world: Mat4,
    pub took: Duration,
    pub inspection: Inspection,
    pub audit: Option<Audited>,
}

/// What loading all of a scene has shown.
pub(crate) struct Audited {
    pub audit: Audit,
    pub warnings: Vec<Error>,
    pub named_files: BTreeSet<PathBuf>,
}

pub(crate) enum Reply {
    Opened(Result<Box<Scene>>),
    /// A file has changed, and this is the scene's own as it is now.
    Reloaded(Result<Box<Scene>>),
    Shown(Result<Box<Shown>>),
    /// The frame that was asked for will not come.
    Interrupted,
}

pub(crate) struct Engine {
    requests: Sender<Request>,
    pub replies: Receiver<Reply>,
    interrupt: Arc<AtomicBool>,
}

impl Engine {
    /// `wake` is called after each reply.
    pub fn start(wake: impl Fn() + Send + 'static) -> Self {
        let (requests, inbox) = channel();
        let (outbox, replies) = channel();
        let changes = requests.clone();
        let interrupt = Arc::<AtomicBool>::default();
        let flag = interrupt.clone();
        std::thread::spawn(move || {
            let watch = Watch::new(move |file| drop(changes.send(Request::Changed(file))));
            let mut worker = Worker {
                composer: Composer::default(),
                sides: Default::default(),
                guides: Guides::default(),
                watch,
                input: PathBuf::new(),
                file: None,
                followed: BTreeSet::new(),
                interrupt: flag,
            };
            worker.serve(&inbox, |reply| drop(outbox.send(reply).map(|()| wake())));
        });
        Self { requests, replies, interrupt }
    }

    pub fn open(&self, input: PathBuf) {
        self.send(Request::Open(input));
    }

    /// Gives up the frame that the `cpu` back end is drawing.
    pub fn interrupt(&self) {
        self.interrupt.store(true, Ordering::Relaxed);
    }

    pub fn draw(&self, order: Order) {
        self.interrupt.store(false, Ordering::Relaxed);
        self.send(Request::Draw(order));
    }

    fn send(&self, request: Request) {
        self.requests.send(request).expect("the engine runs until it is dropped");
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.interrupt();
        drop(self.requests.send(Request::Stop));
    }
}

/// One picture of a split view.
#[derive(Default)]
struct Side {
    cpu: Cpu,
    timeline: Timeline,
    /// Whether `cpu` drew the timeline's frames, and the targets with history that they had.
    drawn_with: (bool, Vec<(String, shadelab_scene::Target)>),
}

struct Worker {
    composer: Composer,
    sides: [Side; 2],
    guides: Guides,
    watch: Watch,
    /// What opens the scene that was drawn last, and its file unless it is a lesson.
    input: PathBuf,
    file: Option<PathBuf>,
    followed: BTreeSet<PathBuf>,
    interrupt: Arc<AtomicBool>,
}

impl Worker {
    fn serve(&mut self, inbox: &Receiver<Request>, reply: impl Fn(Reply)) {
        while let Ok(first) = inbox.recv() {
            let mut order = None::<Order>;
            let mut changed = BTreeSet::new();
            let mut next = Some(first);
            let mut settled = Instant::now();
            while let Some(request) = next {
                match request {
                    Request::Stop => return,
                    Request::Open(input) => reply(Reply::Opened(shadelab_formats::open(input).map(Box::new))),
                    Request::Draw(new) => {
                        order = Some(Order { audit: new.audit || order.is_some_and(|old| old.audit), ..new })
                    }
                    Request::Changed(file) => {
                        changed.insert(file);
                        settled = Instant::now() + QUIET;
                    }
                }
                next = inbox.recv_timeout(settled.saturating_duration_since(Instant::now())).ok();
            }
            if !changed.is_empty() {
                self.composer.assets.refresh(|file| changed.contains(&watch::key(file)));
                reply(Reply::Reloaded(shadelab_formats::open(&self.input).map(Box::new)));
            }
            if let Some(order) = order {
                reply(match self.show(order) {
                    Err(_) if self.interrupt.load(Ordering::Relaxed) => Reply::Interrupted,
                    shown => Reply::Shown(shown.map(Box::new)),
                });
            }
        }
    }

    fn show(&mut self, order: Order) -> Result<Shown> {
        let origin = &order.scenes[0].origin;
        let input = origin.input();
        if input != self.input {
            self.input = input;
            self.file = origin.file();
            self.composer = Composer::default();
            self.sides = Default::default();
        }
        // The scene's own file is watched before a long load, and the rest whether or not that fails.
        let mut unwatched = if order.audit { self.follow() } else { None };
        let mut shown = self.draw(&order);
        unwatched = unwatched.or(self.follow());
        if let Ok(Shown { audit: Some(audited), .. }) = &mut shown {
            audited.warnings.extend(unwatched);
        }
        shown
    }

    fn follow(&mut self) -> Option<Error> {
        let files = BTreeSet::from_iter(self.composer.assets.files().into_iter().chain(self.file.clone()));
        let failure = (files != self.followed).then(|| self.watch.follow(files.iter().cloned()).err()).flatten();
        self.followed = files;
        failure.map(|cause| Error::input(format!("saved files will not reload: {cause}")))
    }

    /// Makes the picture of one side, and the inspection too if it is of that side.
    fn draw_side(&mut self, order: &Order, index: usize, inspection: &mut Inspection) -> Result<(Picture, View, Mat4)> {
        let scene = &order.scenes[index];
        let Side { cpu, timeline, drawn_with } = &mut self.sides[index];
        cpu.set_interrupt(self.interrupt.clone());
        let on_cpu = order.on_cpu || order.inspect.is_on();
        let kept = scene.targets.iter().filter(|(_, target)| target.history);
        let drawing_with = (on_cpu, kept.map(|(name, target)| (name.clone(), target.clone())).collect());
        if std::mem::replace(drawn_with, drawing_with) != *drawn_with {
            *timeline = Timeline::default();
        }
        let mut frames = Vec::new();
        let draw = |earlier| {
            if on_cpu {
                return cpu.draw(&earlier);
            }
            frames.push(earlier);
            Ok(())
        };
        let Composition { mut frame, placements, view, clip_from_world } =
            self.composer.catch_up(scene, scene.settings.time, timeline, draw)?;
        if let Some(target) = order.target.as_ref().filter(|&name| scene.targets.contains_key(name)) {
            frame.show_target(target)?;
        }
        if index == order.inspected_side {
            *inspection = order.inspect.run(cpu, scene, &mut self.composer, &frame)?;
        }
        let reach = view.position.distance(view.target) * 0.03;
        for &guide in &order.guides {
            self.guides.add(guide, &mut frame, &placements, clip_from_world, reach);
        }
        let picture = if on_cpu {
            Picture::Drawn(order.inspect.draw(cpu, &frame, &inspection.findings)?)
        } else {
            frames.push(frame);
            Picture::Composed(frames)
        };
        Ok((picture, view, clip_from_world))
    }

    fn draw(&mut self, order: &Order) -> Result<Shown> {
        let first = &order.scenes[0];
        let audit = order.audit.then(|| self.composer.audit(first)).transpose()?;
        let began = Instant::now();
        let mut inspection = Inspection::default();
        let (picture, view, clip_from_world) = self.draw_side(order, 0, &mut inspection)?;
        let mut pictures = vec![picture];
        for side in 1..order.scenes.len() {
            pictures.push(self.draw_side(order, side, &mut inspection)?.0);
        }
        let audit = audit.map(|audit| {
            let warnings = [&first.warnings[..], &self.composer.assets.warnings(), &audit.unused].concat();
            Audited { audit, warnings, named_files: self.composer.named_files(first) }
        });
        Ok(Shown { pictures, view, clip_from_world, took: began.elapsed(), inspection, audit })
    }
}
