import { expose } from "comlink";
import { Engine } from "./engine.js";
import { carryErrorCodes } from "./errors.js";

carryErrorCodes();
expose(new Engine());
