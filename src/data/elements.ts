/** The chemical elements, with the colours that Jmol made customary and covalent radii in ångströms. */
import { fromHex, type Color } from '../core/color.js';

const SYMBOLS = `H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se Br Kr
  Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb Dy Ho Er Tm Yb Lu Hf Ta W Re Os
  Ir Pt Au Hg Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np Pu Am Cm Bk Cf Es Fm Md No Lr`.split(/\s+/);

// prettier-ignore
const KNOWN: Partial<Record<string, readonly [number, number]>> = {
  H: [0xffffff, 0.31], He: [0xd9ffff, 0.28], Li: [0xcc80ff, 1.28], Be: [0xc2ff00, 0.96], B: [0xffb5b5, 0.84],
  C: [0x909090, 0.76], N: [0x3050f8, 0.71], O: [0xff0d0d, 0.66], F: [0x90e050, 0.57], Ne: [0xb3e3f5, 0.58],
  Na: [0xab5cf2, 1.66], Mg: [0x8aff00, 1.41], Al: [0xbfa6a6, 1.21], Si: [0xf0c8a0, 1.11], P: [0xff8000, 1.07],
  S: [0xffff30, 1.05], Cl: [0x1ff01f, 1.02], Ar: [0x80d1e3, 1.06], K: [0x8f40d4, 2.03], Ca: [0x3dff00, 1.76],
  Sc: [0xe6e6e6, 1.7], Ti: [0xbfc2c7, 1.6], V: [0xa6a6ab, 1.53], Cr: [0x8a99c7, 1.39], Mn: [0x9c7ac7, 1.39],
  Fe: [0xe06633, 1.32], Co: [0xf090a0, 1.26], Ni: [0x50d050, 1.24], Cu: [0xc88033, 1.32], Zn: [0x7d80b0, 1.22],
  Ga: [0xc28f8f, 1.22], Ge: [0x668f8f, 1.2], As: [0xbd80e3, 1.19], Se: [0xffa100, 1.2], Br: [0xa62929, 1.2],
  Kr: [0x5cb8d1, 1.16], Rb: [0x702eb0, 2.2], Sr: [0x00ff00, 1.95], Zr: [0x94e0e0, 1.75], Mo: [0x54b5b5, 1.54],
  Pd: [0x006985, 1.39], Ag: [0xc0c0c0, 1.45], Cd: [0xffd98f, 1.44], Sn: [0x668080, 1.39], I: [0x940094, 1.39],
  Xe: [0x429eb0, 1.4], Cs: [0x57178f, 2.44], Ba: [0x00c900, 2.15], W: [0x2194d6, 1.62], Pt: [0xd0d0e0, 1.36],
  Au: [0xffd123, 1.36], Hg: [0xb8b8d0, 1.32], Pb: [0x575961, 1.46], U: [0x008fff, 1.96],
};

/** Every element left out above is a metal of about this size. */
const OTHER_RADIUS = 1.6;

export interface Element {
  /** Jmol's colour. A rarer element has none, and takes one from the palette. */
  readonly color?: Color;
  readonly radius: number;
  readonly vanDerWaals: number;
  /** The element is an ion or a noble gas wherever it is met, so no bond is guessed for it. */
  readonly isAlwaysFree: boolean;
}

/** Bondi's radii, with Mantina's for the main group elements that he left out. A metal with none is taken as 2. */
// prettier-ignore
const VAN_DER_WAALS: Partial<Record<string, number>> = {
  H: 1.2, He: 1.4, Li: 1.82, Be: 1.53, B: 1.92, C: 1.7, N: 1.55, O: 1.52, F: 1.47, Ne: 1.54, Na: 2.27, Mg: 1.73, Al: 1.84, Si: 2.1, P: 1.8, S: 1.8,
  Cl: 1.75, Ar: 1.88, K: 2.75, Ca: 2.31, Ni: 1.63, Cu: 1.4, Zn: 1.39, Ga: 1.87, Ge: 2.11, As: 1.85, Se: 1.9, Br: 1.85, Kr: 2.02, Rb: 3.03, Sr: 2.49,
  Pd: 1.63, Ag: 1.72, Cd: 1.58, In: 1.93, Sn: 2.17, Sb: 2.06, Te: 2.06, I: 1.98, Xe: 2.16, Cs: 3.43, Ba: 2.68, Pt: 1.75, Au: 1.66, Hg: 1.55, Pb: 2.02, U: 1.86,
};

/** The atomic masses in daltons, in the order of SYMBOLS, as far as uranium. */
const MASSES =
  `1.008 4.003 6.94 9.012 10.81 12.011 14.007 15.999 18.998 20.18 22.99 24.305 26.982 28.085 30.974 32.06 35.45 39.948 39.098
40.078 44.956 47.867 50.942 51.996 54.938 55.845 58.933 58.693 63.546 65.38 69.723 72.63 74.922 78.971 79.904 83.798 85.468 87.62 88.906
91.224 92.906 95.95 98 101.07 102.906 106.42 107.868 112.414 114.818 118.71 121.76 127.6 126.904 131.293 132.905 137.327 138.905 140.116
140.908 144.242 145 150.36 151.964 157.25 158.925 162.5 164.93 167.259 168.934 173.045 174.967 178.49 180.948 183.84 186.207 190.23 192.217
195.084 196.967 200.592 204.38 207.2 208.98 209 210 222 223 226 227 232.038 231.036 238.029`
    .split(/\s+/)
    .map(Number);

/** A united atom is a carbon with one to four hydrogens. */
const UNITED_MASSES = [13.019, 14.027, 15.035, 16.043];
const MASS_TOLERANCE = 0.02;

/**
 * Returns the element whose mass is nearest, if any is near. A mass of exactly 1 means reduced units, and not hydrogen.
 */
export function elementOfMass(mass: number): string | undefined {
  const errors = [...MASSES, ...UNITED_MASSES].map((known) => Math.abs(known - mass));
  const least = Math.min(...errors);
  if (mass === 1 || !(least < MASS_TOLERANCE)) return undefined;
  const place = errors.indexOf(least);
  return place < MASSES.length ? SYMBOLS[place] : 'C';
}

export function elementOfNumber(atomicNumber: number): string | undefined {
  return SYMBOLS[atomicNumber - 1];
}

/** The symbol with its usual capital, or undefined for text that is no element's symbol. */
export function symbolOf(text: string): string | undefined {
  const spelled = text.charAt(0).toUpperCase() + text.slice(1).toLowerCase();
  if (spelled === 'D') return 'H';
  return SYMBOLS.includes(spelled) ? spelled : undefined;
}

export function elementOfSymbol(symbol: string): Element {
  const known = KNOWN[symbol];
  return {
    color: known && fromHex(known[0]),
    radius: known?.[1] ?? OTHER_RADIUS,
    vanDerWaals: VAN_DER_WAALS[symbol] ?? 2,
    isAlwaysFree: /^(Li|Na|K|Rb|Cs|Fr|Ca|Sr|Ba|Ra|He|Ne|Ar)$/.test(symbol),
  };
}

/** Two atoms are bonded within the sum of their reaches, which is 0.4 ångströms more than that of their covalent radii. */
export function bondReach(element: Element | undefined): number {
  return element && !element.isAlwaysFree ? element.radius + 0.2 : -Infinity;
}
