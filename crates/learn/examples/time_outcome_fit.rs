//! Times a fit, with its whole evaluation, on 100,000 simulated problems.

use std::time::Instant;

use rapt_learn::{FitError, fit_outcomes, simulated_problems};

fn main() -> Result<(), FitError> {
    let problems = simulated_problems(1000, 100, 0);
    let start = Instant::now();
    let fit = fit_outcomes(&problems)?;
    println!("{} problems, {} models: {:.1} s", problems.len(), fit.scores.len(), start.elapsed().as_secs_f64());
    Ok(())
}
