"""Every rule of Backstory. Front ends reach it through `core.memory.Memory`."""
