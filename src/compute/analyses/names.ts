/** The classes that analyses give, with their colours, and the columns that they read. */

export const SECONDARY_COLORS = { helix: '#e0566b', sheet: '#f2b93b', coil: '#b9c0cb' };
/** The structures have the colours that OVITO has made usual. */
export const STRUCTURE_COLORS = { FCC: '#66ff66', HCP: '#ff6666', BCC: '#6666ff', ICO: '#f2cc33', other: '#f2f2f2' };

/** The columns that tell residues apart, with the atoms' names. */
export const RESIDUE_COLUMNS = ['name', 'resname', 'resid', 'chain', 'altloc'];
