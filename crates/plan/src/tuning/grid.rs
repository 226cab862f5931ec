//! The candidates: every combination of the values of some settings.

/// Candidates this far apart are unlike, as a share of the grid's mean extent.
const REACH: f64 = 0.2;
/// A setting with few values counts as having this many steps, so that its neighbours are alike too.
const LEAST_STEPS: usize = 4;

/// The position of a candidate's value in each setting. The last setting varies fastest.
pub fn grid_point(shape: &[usize], candidate: usize) -> impl Iterator<Item = usize> {
    let mut stride: usize = shape.iter().product();
    shape.iter().map(move |&values| {
        stride /= values;
        candidate / stride % values
    })
}

/// The candidate with the value before this one's in `setting`, and all else the same.
pub fn grid_step_back(shape: &[usize], setting: usize, candidate: usize) -> Option<usize> {
    let stride: usize = shape[setting + 1..].iter().product();
    (!(candidate / stride).is_multiple_of(shape[setting])).then(|| candidate - stride)
}

#[derive(Clone, Debug)]
pub(super) struct Grid {
    pub shape: Vec<usize>,
    /// The setting along which a run passes through its shorter versions.
    pub nested: Option<usize>,
    /// Each candidate's place, in units of `REACH`.
    places: Vec<Vec<f64>>,
}

impl Grid {
    pub fn new(shape: &[usize]) -> Self {
        let varied = shape.iter().filter(|&&values| values > 1).count().max(1);
        let place = |candidate| {
            let coordinate = |(at, &values): (usize, &usize)| {
                at as f64 / (REACH * (varied * (values - 1).max(LEAST_STEPS)) as f64)
            };
            grid_point(shape, candidate)
                .zip(shape)
                .map(coordinate)
                .collect()
        };
        Self {
            shape: shape.to_vec(),
            nested: None,
            places: (0..shape.iter().product()).map(place).collect(),
        }
    }

    pub fn candidates(&self) -> usize {
        self.places.len()
    }

    /// The steps from one value to the next, over all settings.
    pub fn steps(&self) -> usize {
        self.shape.iter().map(|values| values - 1).sum()
    }

    /// The last candidate that a run of this one passes through.
    pub fn shorter(&self, candidate: usize) -> Option<usize> {
        grid_step_back(&self.shape, self.nested?, candidate)
    }

    /// The candidate, and all that its run passes through, the shortest last.
    pub fn path(&self, candidate: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(candidate), |&longer| self.shorter(longer))
    }

    /// The prior correlation of two candidates' mean costs. It allows for kinks, which limits make.
    pub fn likeness(&self, a: usize, b: usize) -> f64 {
        let gaps = self.places[a].iter().zip(&self.places[b]);
        libm::exp(-gaps.map(|(a, b)| (a - b).abs()).sum::<f64>())
    }
}
