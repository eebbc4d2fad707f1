//! One model, with its input and outputs bound once so that a run allocates no tensor.

use ort::session::{IoBinding, Session};
use ort::value::{Outlet, Tensor};
use rapt_models::Model;

use crate::{Error, Models};

pub(crate) struct Network {
    binding: IoBinding,
    input: Tensor<f32>,
    outputs: Vec<Tensor<f32>>,
    // Last, so that it outlives the tensors that its allocator made.
    session: Session,
}

impl Network {
    /// `lengths` is how many numbers the caller expects in the input, then in each output.
    pub fn new(models: &Models, model: &Model, lengths: &[usize]) -> Result<Self, Error> {
        let session = models.session(model)?;
        let outlets = || session.inputs().iter().chain(session.outputs());
        let shape = |outlet: &Outlet| outlet.dtype().tensor_shape().cloned().unwrap_or_default();
        if !outlets().map(|outlet| shape(outlet).num_elements()).eq(lengths.iter().copied()) {
            let cause = format!("its input and outputs must hold {lengths:?} numbers");
            return Err(Error::OwnModel { path: model.file_name.into(), cause });
        }
        let tensors = outlets().map(|outlet| Tensor::new(session.allocator(), shape(outlet)));
        let mut outputs = tensors.collect::<Result<Vec<_>, _>>()?;
        let input = outputs.remove(0);
        let mut binding = session.create_binding()?;
        for (outlet, tensor) in session.outputs().iter().zip(&mut outputs) {
            binding.bind_output(outlet.name(), tensor)?;
        }
        Ok(Self { session, binding, input, outputs })
    }

    pub fn input(&mut self) -> &mut [f32] {
        self.input.extract_tensor_mut().1
    }

    pub fn run(&mut self) -> Result<(), Error> {
        // Binding is when the runtime takes the input's values, so it is done for every run.
        self.binding.bind_input(self.session.inputs()[0].name(), &self.input)?;
        self.session.run_binding(&self.binding)?;
        Ok(())
    }

    /// Runs on a blank, which overwrites the runtime's own buffers too.
    pub fn forget(&mut self) {
        self.input().fill(0.0);
        // If this fails, so will the next frame, and that is reported.
        let _ = self.run();
    }

    pub fn output(&self, index: usize) -> &[f32] {
        self.outputs[index].extract_tensor().1
    }
}

impl Drop for Network {
    fn drop(&mut self) {
        self.forget();
    }
}
