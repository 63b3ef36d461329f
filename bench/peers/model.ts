import type { Method, Probe } from "../../www/api/index.js";

/** The few array operations that the flow needs, in whichever library. */
export interface Operations<T> {
  /** Marks one more use of an array, for a library that counts references. */
  keep(a: T): T;
  dense(input: T, weights: T, bias: T): T;
  leakyRelu(a: T, slope: number): T;
  add(a: T, b: T | number): T;
  mul(a: T, b: T | number): T;
  sub(a: T, b: T): T;
  neg(a: T): T;
  exp(a: T): T;
  tanh(a: T): T;
  abs(a: T): T;
  mean(a: T): T;
}

export interface Tensor {
  values: Float32Array<ArrayBuffer>;
  shape: number[];
}

/** One of Unmix's x → y flows, with its very parameters and rows. */
export interface Model {
  method: Required<Extract<Method, { name: "carefl" | "realnvp" }>>;
  parameters: Tensor[];
  /** x and y, each as `[rows, 1]`. */
  batch: Tensor[];
}

/** A model set up in another library. */
export interface Peer {
  /** Takes Adam steps, and gives the loss from before the last one. */
  train(steps: number): Promise<number>;
}

const depthOf = ({ name }: Model["method"]) => (name === "carefl" ? 1 : 2);

/** Unmix keeps weights as `[output][input]`; the others want `[input][output]`. */
export function modelFrom(method: Model["method"], probe: Probe): Model {
  const flat = [...probe.parameters];
  const take = (inputs: number, outputs: number): Tensor => {
    const part = flat.splice(0, inputs * outputs);
    const values = Float32Array.from(
      part,
      (_, at) => part[(at % outputs) * inputs + Math.floor(at / outputs)] as number,
    );
    return { values, shape: [inputs, outputs] };
  };
  const sizes = [1, ...Array<number>(depthOf(method)).fill(method.width), 1];
  const network = () =>
    sizes.slice(1).flatMap((outputs, at) => [take(sizes[at] as number, outputs), take(1, outputs)]);
  const layer = () => [
    ...network(),
    ...network(),
    ...(method.name === "carefl" ? [take(1, 1), take(1, 1)] : []),
  ];
  const column = (side: number): Tensor => ({
    values: Float32Array.from(probe.rows.filter((_, at) => at % 2 === side)),
    shape: [probe.rows.length / 2, 1],
  });
  return {
    method,
    parameters: Array.from({ length: method.layers }, layer).flat(),
    batch: [column(0), column(1)],
  };
}

/** The mean negative log-likelihood. It uses each of its arrays up. */
export function loss<T>(ops: Operations<T>, { method }: Model, parameters: T[], batch: T[]): T {
  const { keep, add, sub, mul, neg, exp } = ops;
  const queue = [...parameters];
  const next = () => queue.shift() as T;
  let [x, y] = batch as [T, T];
  function network(): T {
    let units = keep(x);
    for (let depth = 0; depth < depthOf(method); depth++)
      units = ops.leakyRelu(ops.dense(units, next(), next()), 0.2);
    return ops.dense(units, next(), next());
  }

  const terms: T[] = [];
  for (let layer = 0; layer < method.layers; layer++) {
    const shift = network();
    const logScale = method.name === "carefl" ? network() : ops.tanh(network());
    y = mul(sub(y, shift), exp(neg(keep(logScale))));
    terms.push(logScale);
    if (method.name === "carefl") {
      const [xShift, xLogScale] = [next(), next()];
      x = mul(sub(x, xShift), exp(neg(keep(xLogScale))));
      terms.push(xLogScale);
    }
  }
  const isLaplace = method.base === "laplace";
  terms.push(...[x, y].map((z) => (isLaplace ? mul(ops.abs(z), Math.SQRT2) : mul(mul(keep(z), z), 0.5))));
  return add(ops.mean(terms.reduce((sum, term) => add(sum, term))), Math.log(isLaplace ? 2 : 2 * Math.PI));
}
