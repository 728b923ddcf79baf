pub fn verdopple(größe: Größe) -> Größe {
    Größe { höhe: 2 * größe.höhe }
}
