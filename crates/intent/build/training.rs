//! Gradient descent from a fixed seed, with AdaGrad for the features, since most are rare.

use std::array;

use fastrand::Rng;

use crate::intent::Intent;
use crate::network::{INTENTS, Row, WIDTH, hidden, output, scale};

const EPOCHS: usize = 12;
const FEATURE_RATE: f32 = 0.3;
const OUTPUT_RATE: f32 = 0.01;
/// The share of an example's features that is hidden each time, so that no one word decides.
const DROPOUT: f32 = 0.4;
/// A request that is taken for a command costs more than a command that is missed.
const REQUEST_WEIGHT: f32 = 2.0;

pub struct Example {
    pub intent: Intent,
    pub features: Vec<usize>,
}

pub struct Network {
    pub rows: Vec<Row>,
    pub weights: [Row; INTENTS],
    /// For each row, the sum of its squared gradients.
    travelled: Vec<f32>,
}

pub fn train(examples: &[Example], features: usize, seed: usize) -> Network {
    let mut random = Rng::with_seed(seed as u64);
    let mut row = |size: f32| -> Row { array::from_fn(|_| (random.f32() * 2.0 - 1.0) * size) };
    let mut network = Network {
        rows: (0..features).map(|_| row(0.1)).collect(),
        weights: array::from_fn(|_| row(0.3)),
        travelled: vec![0.01; features],
    };
    let mut order = Vec::from_iter(examples);
    for epoch in 0..EPOCHS {
        random.shuffle(&mut order);
        for example in &order {
            let shown = Vec::from_iter(example.features.iter().copied().filter(|_| random.f32() > DROPOUT));
            network.learn(&shown, example.intent, 1.0 - epoch as f32 / EPOCHS as f32);
        }
    }
    network
}

impl Network {
    fn learn(&mut self, features: &[usize], intent: Intent, rate: f32) {
        let hidden = hidden(features.iter().map(|feature| self.rows[*feature]));
        let mut errors = output(&hidden, &self.weights);
        errors[intent as usize] -= 1.0;
        let cost = if intent == Intent::Request { REQUEST_WEIGHT } else { 1.0 };

        let mut gradient = [0.0; WIDTH];
        for (weights, error) in self.weights.iter_mut().zip(errors.map(|error| error * cost)) {
            for ((gradient, weight), unit) in gradient.iter_mut().zip(weights).zip(hidden) {
                *gradient += error * *weight;
                *weight -= OUTPUT_RATE * rate * error * unit;
            }
        }
        let is_live = |unit: usize| unit > 0 && hidden[unit] > 0.0;
        let gradient: Row =
            array::from_fn(|unit| if is_live(unit) { gradient[unit] * scale(features.len()) } else { 0.0 });
        let squared = gradient.iter().map(|part| part * part).sum::<f32>() / WIDTH as f32;
        for &feature in features {
            self.travelled[feature] += squared;
            let step = FEATURE_RATE * rate / self.travelled[feature].sqrt();
            self.rows[feature].iter_mut().zip(gradient).for_each(|(weight, part)| *weight -= step * part);
        }
    }
}
