import { packageVersion } from '../core/package.js';
import { cardWarning, loadingAdvice } from '../gpu/advice.js';
import { diagnose, type Examination } from '../output/diagnosis.js';
import { EXIT, type ExitStatus } from './exit.js';
import { print, printJson, textTable } from './text.js';

const LINUX_ADVICE = `To use a GPU, install the Vulkan loader and the card's Vulkan driver:
  the loader      apt install libvulkan1   (Fedora: dnf install vulkan-loader)
  NVIDIA          the vendor's driver with its graphics libraries, not the headless or compute-only one;
                  in a container, also set NVIDIA_DRIVER_CAPABILITIES=all
  AMD and Intel   apt install mesa-vulkan-drivers, and join the group that owns /dev/dri/renderD128
To run the GPU kernels without a GPU (--renderer gpu, --check), install one software driver:
  any Linux       micromamba create -p ~/.cache/flurry/lavapipe -c conda-forge mesa-lavapipe libvulkan-loader
  Ubuntu 24.04    apt install libvulkan1 mesa-vulkan-drivers
  Debian 12       apt install libvulkan1 chromium-common   (for SwiftShader; its own lavapipe is too old)`;

const ADVICE: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Flurry uses Metal, which is part of macOS. A virtual machine needs a paravirtual GPU.',
  win32: "Flurry uses Direct3D 12: install the card's driver from its maker. Windows has a software driver of its own.",
};

function describe({ name, software, driver, limits, features, problem }: Examination, place: number): string {
  const rows = [
    ['driver', driver],
    ...Object.entries(limits).map(([limit, value]) => [limit, value.toLocaleString('en')]),
    ['features', features.join(', ') || 'none'],
    ['check', problem ? `FAILED: ${problem}` : 'passed'],
  ];
  return `${place + 1}: ${name} (${software ? 'software' : 'hardware'})\n${textTable(rows, 'll').replace(/^/gm, '  ')}`;
}

export async function doctor({ json }: { json?: boolean }): Promise<ExitStatus> {
  const diagnosis = await diagnose();
  const { adapters, runtimeProblem } = diagnosis;
  const hasHardware = adapters.some(({ software }) => !software);
  const paragraphs = [
    `Flurry ${packageVersion()}, Node ${process.versions.node}, ${process.platform} ${process.arch}`,
    runtimeProblem ?? (adapters.length === 0 && 'No adapter was found.'),
    runtimeProblem && loadingAdvice(runtimeProblem),
    ...adapters.map((adapter) => cardWarning(adapter)),
    ...adapters.map(describe),
    !hasHardware && 'With no hardware GPU, `render` uses the CPU renderer.',
    !hasHardware && !runtimeProblem && (ADVICE[process.platform] ?? LINUX_ADVICE),
  ];
  if (json) printJson({ version: 1, ...diagnosis });
  else print(paragraphs.filter(Boolean).join('\n\n'));
  return adapters.some(({ problem }) => problem) ? EXIT.different : EXIT.done;
}
