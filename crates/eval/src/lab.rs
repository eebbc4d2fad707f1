//! Spreads work over threads that each have their own models.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use rapt_vision::{Engine, Models};

pub struct Lab {
    engines: Vec<Engine>,
}

impl Lab {
    pub fn new(models: &Models, threads: usize) -> anyhow::Result<Self> {
        Ok(Self { engines: (0..threads).map(|_| Engine::new(models)).collect::<Result<_, _>>()? })
    }

    /// The results are in the items' order.
    pub fn map<T: Sync, R: Send>(
        &mut self,
        items: &[T],
        work: impl Fn(&mut Engine, &T) -> anyhow::Result<R> + Sync,
    ) -> anyhow::Result<Vec<R>> {
        let next = AtomicUsize::new(0);
        let run = |engine: &mut Engine| -> Vec<_> {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .take_while(|&index| index < items.len());
            indices.map(|index| (index, work(engine, &items[index]))).collect()
        };
        let mut results: Vec<_> = thread::scope(|scope| {
            let threads: Vec<_> = self.engines.iter_mut().map(|engine| scope.spawn(|| run(engine))).collect();
            threads.into_iter().flat_map(|thread| thread.join().expect("a measurement panicked")).collect()
        });
        results.sort_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
