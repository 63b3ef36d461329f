import { setWasmPaths } from "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";
import "@tensorflow/tfjs-core/dist/register_all_gradients.js";
import { loss, type Model, type Operations, type Peer, type Tensor } from "./model.js";

const { leakyRelu, add, mul, sub, neg, exp, tanh, abs, mean } = tf;
const operations: Operations<tf.Tensor> = {
  ...{ leakyRelu, add, mul, sub, neg, exp, tanh, abs, mean },
  keep: (a) => a,
  dense: (input, weights, bias) => tf.add(tf.matMul(input, weights), bias),
};

setWasmPaths("./");

/** TensorFlow.js on its wasm back end, with its own Adam. */
export async function tensorflowPeer(model: Model, rate: number): Promise<Peer> {
  if (!(await tf.setBackend("wasm"))) throw new Error("TensorFlow.js could not start its wasm back end.");
  const tensor = ({ values, shape }: Tensor) => tf.tensor(values, shape);
  const batch = model.batch.map(tensor);
  const parameters = model.parameters.map((values) => tf.variable(tensor(values)));
  const optimiser = tf.train.adam(rate, 0.9, 0.999, 1e-8);
  return {
    async train(steps) {
      let value: tf.Scalar | null = null;
      for (let step = 0; step < steps; step++) {
        value?.dispose();
        value = optimiser.minimize(
          () => loss(operations, model, parameters, batch) as tf.Scalar,
          true,
          parameters,
        );
      }
      return (await value?.data())?.[0] as number;
    },
  };
}
