//! Chooses the tokens, and can stop at a frame and go on from there.
//!
//! It takes the likeliest token at each step, and strays from that only to spell an expected name. A free beam search
//! loses whole sentences, since writing nothing is often likelier than any one way of writing them.

use std::sync::Arc;

use crate::Model;
use crate::boost::{Names, Spelling};
use crate::decoder::{self, CHANCES, Context};
use crate::tokens::{BLANK, Token};

const BEAM: usize = 4;
/// The model's own limit. It ends any loop.
const MOST_TOKENS_A_FRAME: usize = 10;

#[derive(Clone)]
pub struct Search(Vec<Path>);

/// One way to write the frames so far.
#[derive(Clone)]
pub struct Path {
    pub tokens: Vec<Token>,
    /// In nats: how unlikely each was.
    pub surprises: Vec<f32>,
    /// The chance that the sentence goes on, if the last token is a comma or ends it.
    pub doubt: f32,
    /// As a logarithm, without any reward.
    pub chance: f32,
    /// The frame that gave the last token.
    pub written_at: usize,
    /// The most frames between two tokens.
    pub longest_gap: usize,
    /// The next to read, and how many tokens it has given.
    frame: usize,
    written_here: usize,
    spelling: Spelling,
    /// It has strayed for a name, and is dropped unless its reward grows beyond this.
    debt: Option<f32>,
    context: Arc<Context>,
    /// `context` has yet to take in the last token. Most paths are dropped before that is worth doing.
    is_behind: bool,
    /// If it ends in a comma, or in ", and": this path with the end of a sentence in their place.
    ended: Option<Arc<Path>>,
}

impl Search {
    pub fn new(model: &Model) -> Self {
        let (tokens, spelling, context) = (Vec::new(), Spelling::default(), model.decoder.start());
        Self(vec![Path {
            tokens,
            surprises: Vec::new(),
            doubt: 0.0,
            written_at: 0,
            longest_gap: 0,
            frame: 0,
            written_here: 0,
            chance: 0.0,
            spelling,
            debt: None,
            context,
            is_behind: false,
            ended: None,
        }])
    }

    /// Reads all of `frames`, which begin with the one numbered `first`. `None` if `give_up` said so.
    pub fn through(
        &self,
        model: &Model,
        frames: &[f32],
        first: usize,
        names: &Names,
        give_up: &dyn Fn() -> bool,
    ) -> Option<Self> {
        let (mut paths, end) = (self.0.clone(), first + frames.len() / decoder::WIDTH);
        while let Some(now) = paths.iter().map(|path| path.frame).min().filter(|frame| *frame < end) {
            if give_up() {
                return None;
            }
            catch_up(&mut paths, model);
            let due = Vec::from_iter(paths.extract_if(.., |path| path.frame == now));
            let frame = &frames[(now - first) * decoder::WIDTH..][..decoder::WIDTH];
            let chances = model.decoder.chances(due.iter().map(|path| (frame, &*path.context)), &model.tokens);
            for (path, chances) in due.iter().zip(chances.chunks(CHANCES)) {
                for next in path.continuations(chances, model, names) {
                    match paths.iter_mut().find(|other| other.frame == next.frame && other.tokens == next.tokens) {
                        Some(same) if next.promise(names) > same.promise(names) => {
                            *same = Path { debt: same.debt.and(next.debt), ..next }
                        }
                        Some(same) => same.debt = same.debt.and(next.debt),
                        None => paths.push(next),
                    }
                }
            }
            prune(&mut paths, names);
        }
        Some(Self(paths))
    }

    /// How many tokens it has settled on, or nearly so.
    pub fn written(&self) -> usize {
        self.0.iter().map(|path| path.tokens.len()).min().unwrap_or(0)
    }

    /// The best way to write all that is left, which is `frames`.
    ///
    /// Unsure whether a sentence is over, the model may write a comma, and then an "and" only because of that comma. A
    /// word that was said is written after a full stop too.
    pub fn finish(
        &self,
        model: &Model,
        frames: &[f32],
        first: usize,
        names: &Names,
        give_up: &dyn Fn() -> bool,
    ) -> Option<Path> {
        let read = |search: &Self| Some(search.through(model, frames, first, names, give_up)?.best(names).clone());
        let best = read(self)?;
        let is_rival = |ended: &&Path| {
            ended.frame >= first && ended.tokens.len() < best.tokens.len() && ended.chance > best.chance
        };
        let Some(ended) = best.ended.as_deref().filter(is_rival) else { return Some(best) };
        let rival = read(&Self(vec![ended.clone()]))?;
        Some(if rival.tokens == ended.tokens && rival.chance > best.chance { rival } else { best })
    }

    fn best(&self, names: &Names) -> &Path {
        let score = |path: &Path| path.chance + path.spelling.reward(names);
        let paid = self.0.iter().filter(|path| path.debt.is_none_or(|debt| path.spelling.reward(names) > debt));
        paid.max_by(|a, b| score(a).total_cmp(&score(b))).expect("a path without debt is always kept")
    }
}

impl Path {
    fn promise(&self, names: &Names) -> f32 {
        self.chance + self.spelling.hoped(names)
    }

    /// Nobody says a word twice in 80 ms, but the model can be caught writing it over and over.
    fn would_loop(&self, token: Token, model: &Model) -> bool {
        let begins_word = model.tokens.piece(token).strip_prefix(' ').is_some_and(|rest| !rest.is_empty());
        begins_word && self.tokens[self.tokens.len() - self.written_here..].contains(&token)
    }

    fn continuations(&self, chances: &[f32], model: &Model, names: &Names) -> Vec<Self> {
        let (tokens, durations) = chances.split_at(BLANK + 1);
        let (best, duration) = (likeliest(tokens), likeliest(durations));
        let mut next = Vec::new();
        if best != BLANK && self.would_loop(best, model) {
            return vec![Self { frame: self.frame + duration.max(1), written_here: 0, ..self.clone() }];
        }
        if best == BLANK {
            let (frame, chance) = (self.frame + duration.max(1), self.chance + tokens[BLANK]);
            next.push(Self { frame, written_here: 0, chance, ..self.clone() });
        }
        // A name may change words, but never stands where there were none.
        let may_stray = !names.is_empty() && (best != BLANK || self.debt.is_some());
        let least = tokens[best] - names.favour.margin;
        for token in (0..BLANK).filter(|&token| token == best || may_stray && tokens[token] >= least) {
            let spelling = self.spelling.after(model.tokens.piece(token), names);
            let mut debt = self.debt.filter(|debt| spelling.earned() <= *debt);
            if token != best {
                debt = debt.or(Some(spelling.earned()));
            }
            let gain = spelling.hoped(names) - self.spelling.hoped(names);
            if token != best && gain <= 0.0 || debt.is_some() && gain < 0.0 {
                continue;
            }
            next.push(Self { spelling, debt, ..self.with(token, tokens, duration, model) });
        }
        next
    }

    fn with(&self, token: Token, chances: &[f32], duration: usize, model: &Model) -> Self {
        let step = duration.max(usize::from(self.written_here + 1 >= MOST_TOKENS_A_FRAME));
        let stops = &model.tokens.stops;
        let (is_stop, is_comma) = (stops.contains(&token), model.tokens.piece(token) == ",");
        let ended = if is_comma {
            let stop = stops.iter().max_by(|&&a, &&b| chances[a].total_cmp(&chances[b]));
            stop.map(|&stop| Arc::new(Self { debt: None, ..self.with(stop, chances, duration, model) }))
        } else {
            // No other word is doubted: a faint "but" or "not" must never be dropped.
            self.ended.clone().filter(|_| model.tokens.piece(token) == " and")
        };
        Self {
            tokens: [&self.tokens[..], &[token]].concat(),
            surprises: [&self.surprises[..], &[-chances[token]]].concat(),
            doubt: if is_stop || is_comma { chance_of_going_on(chances, stops) } else { 0.0 },
            chance: self.chance + chances[token],
            written_at: self.frame,
            longest_gap: if self.tokens.is_empty() { 0 } else { self.longest_gap.max(self.frame - self.written_at) },
            frame: self.frame + step,
            written_here: if step == 0 { self.written_here + 1 } else { 0 },
            spelling: self.spelling.clone(),
            debt: self.debt,
            context: self.context.clone(),
            is_behind: true,
            ended,
        }
    }
}

/// Keeps the most promising, and the best that has no debt, since all the others may come to nothing.
fn prune(paths: &mut Vec<Path>, names: &Names) {
    paths.sort_by(|a, b| b.promise(names).total_cmp(&a.promise(names)));
    let (least, safe) =
        (paths[0].promise(names) - names.favour.margin, paths.iter().position(|path| path.debt.is_none()));
    let mut ranks = 0..;
    paths.retain(|path| {
        ranks.next().is_some_and(|rank| Some(rank) == safe || rank < BEAM && path.promise(names) >= least)
    });
}

fn likeliest(chances: &[f32]) -> usize {
    (0..chances.len()).max_by(|&a, &b| chances[a].total_cmp(&chances[b])).unwrap_or(0)
}

fn catch_up(paths: &mut [Path], model: &Model) {
    let behind = Vec::from_iter(paths.iter_mut().filter(|path| path.is_behind));
    let steps = Vec::from_iter(behind.iter().map(|path| (&*path.context, path.tokens[path.tokens.len() - 1])));
    let contexts = model.decoder.advance(&steps);
    for (path, context) in behind.into_iter().zip(contexts) {
        (path.context, path.is_behind) = (context, false);
    }
}

/// The chance of a comma or a word in place of any end of a sentence.
fn chance_of_going_on(tokens: &[f32], stops: &[Token]) -> f32 {
    let written: f32 = tokens[..BLANK].iter().map(|chance| chance.exp()).sum();
    1.0 - stops.iter().map(|&stop| tokens[stop].exp()).sum::<f32>() / written
}
