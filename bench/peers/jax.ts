import { defaultDevice, init, jit, nn, numpy as np, valueAndGrad } from "@jax-js/jax";
import { loss, type Model, type Operations, type Peer, type Tensor } from "./model.js";

const operations: Operations<np.Array> = {
  keep: (a) => a.ref,
  dense: (input, weights, bias) => np.matmul(input, weights).add(bias),
  leakyRelu: (a, slope) => nn.leakyRelu(a, slope),
  add: (a, b) => a.add(b),
  mul: (a, b) => a.mul(b),
  sub: (a, b) => a.sub(b),
  neg: (a) => a.neg(),
  exp: (a) => np.exp(a),
  tanh: (a) => np.tanh(a),
  abs: (a) => np.abs(a),
  mean: (a) => a.mean(),
};

/** A parameter and Adam's two moments. */
type Slot = [np.Array, np.Array, np.Array];

/** jax-js on its wasm back end, with the whole step, Adam included, compiled as one function. */
export async function jaxPeer(model: Model, rate: number): Promise<Peer> {
  await init("wasm");
  defaultDevice("wasm");
  const array = ({ values, shape }: Tensor) => np.array(values).reshape(shape);
  const batch = model.batch.map(array);
  let slots = model.parameters.map(
    (tensor): Slot => [array(tensor), np.zeros(tensor.shape), np.zeros(tensor.shape)],
  );
  let count = 0;

  const step = jit((slots: Slot[], batch: np.Array[], size: np.Array): [np.Array, Slot[]] => {
    const objective = (parameters: np.Array[]) => loss(operations, model, parameters, batch);
    const [value, slopes] = valueAndGrad(objective)(slots.map(([parameter]) => parameter.ref));
    const moved = slots.map(([parameter, oldMean, oldSquare], index): Slot => {
      const slope = slopes[index] as np.Array;
      const mean = oldMean.mul(0.9).add(slope.ref.mul(0.1));
      const square = oldSquare.mul(0.999).add(slope.ref.mul(slope).mul(0.001));
      return [parameter.sub(mean.ref.mul(size.ref).div(np.sqrt(square.ref).add(1e-8))), mean, square];
    });
    return [value, moved];
  });

  return {
    async train(steps) {
      let value: np.Array | undefined;
      for (const last = count + steps; count < last; count++) {
        const size = (rate * Math.sqrt(1 - 0.999 ** (count + 1))) / (1 - 0.9 ** (count + 1));
        value?.dispose();
        [value, slots] = step(
          slots,
          batch.map((column) => column.ref),
          size,
        );
      }
      return (await value?.data())?.[0] as number;
    },
  };
}
