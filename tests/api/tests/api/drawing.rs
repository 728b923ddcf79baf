//! Scenes, and the inputs that a viewer makes.

use std::time::Duration;

use nsl_api_tests::gallery::{Gallery, Pawn};
use nsl_api_tests::map;
use nsl_runtime::net::{self, Admission, ConnectionId, Login, Packet};
use nsl_runtime::raw::{Input, Simulation};
use nsl_runtime::scene::{self, Camera, Controls, Form, Gesture, Scene, Shape, Viewer};
use nsl_runtime::{Cause, Client, Ref, Script, View};

fn gallery(fault: i64) -> Simulation {
    let mut world = Gallery::builder().fault(fault).start().unwrap();
    crate::run(&mut world, 2);
    world.into_raw().0
}

fn with_ann() -> (Simulation, Client) {
    let (mut world, ann) = (gallery(0), Client::named("ann"));
    world.step(&[Input::Join(ann.clone())]).unwrap();
    world.step(&[]).unwrap();
    (world, ann)
}

fn classes(scene: &Scene) -> Vec<&'static str> {
    scene.objects.iter().map(|object| Gallery::PROGRAM.schema().classes[usize::from(object.id.class())].name).collect()
}

fn texts(scene: &Scene) -> Vec<&str> {
    let forms = scene.shapes.iter().map(|shape| &shape.form);
    forms.filter_map(|form| if let Form::Text { text, .. } = form { Some(&**text) } else { None }).collect()
}

fn plain(form: Form, color: u32) -> Shape {
    Shape { form, color, stroke: None, layer: 0, anchor: None }
}

#[test]
fn objects_are_drawn_in_object_order_and_the_world_stays_as_it_was() {
    let mut world = gallery(0);
    let saved = world.save().unwrap();
    let scene = scene::draw(&world, &Viewer::default());
    assert_eq!(classes(&scene), ["Speck", "Ball", "Poster", "Seer", "Seer"]);
    let colors = scene::class_colors(Gallery::PROGRAM.schema());
    let color_of = |place: usize| colors[usize::from(scene.objects[place].id.class())];
    assert_eq!(scene.shapes[0], plain(Form::Dot { at: [1.0, 2.0] }, color_of(0)));
    assert_eq!(scene.shapes[1], plain(Form::Circle { center: [3.0, 4.0], radius: 5.0 }, color_of(1)));
    let under = |form, color, stroke| Shape { stroke, layer: -3, ..plain(form, color) };
    let label = Form::Text { at: [-4.0, 0.0], size: 12.0, align: 1.0, text: "null".into() };
    let poster = [
        plain(Form::Rect { corner: [3.0, 5.0], size: [2.0, 3.0] }, 0xff00_0080),
        under(Form::Line { from: [0.0; 2], to: [2.0, 0.0] }, 0x00ff_00ff, Some(0.0)),
        under(Form::Polygon { points: [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]].into() }, 0x00ff_ffff, Some(2.0)),
        under(Form::Circle { center: [7.0, 8.0], radius: 1.0 }, 0x0000_ffff, Some(0.5)),
        Shape { anchor: Some([1.0, 0.5]), ..under(label, 0xffff_ffff, None) },
    ];
    assert_eq!(scene.shapes_of(&scene.objects[2]), poster);
    assert_eq!(scene.shapes[7..].iter().map(|it| (it.layer, it.anchor)).collect::<Vec<_>>(), [(0, None); 2]);
    assert_eq!(
        (scene.camera, scene.background),
        (Some(Camera { center: [0.0; 2], size: [100.0, 0.0] }), Some(0x1020_30ff))
    );
    assert_eq!((scene.frame, scene.problems()), (2, vec![]));
    assert_eq!(world.save().unwrap(), saved);
    assert_eq!(world.step(&[]).unwrap(), []);
}

#[test]
fn an_object_that_faults_leaves_nothing_but_a_report() {
    let sound = scene::draw(&gallery(0), &Viewer::default());
    for (fault, cause) in [(1, Cause::Exception("DivideByZero()".into())), (2, Cause::StepLimit(1_000_000))] {
        let scene = scene::draw(&gallery(fault), &Viewer::default());
        assert_eq!((&scene.shapes, scene.camera), (&sound.shapes, sound.camera));
        let [(first, 2)] = &scene.faults[..] else { panic!("{:?}", scene.faults) };
        assert_eq!(first.cause, cause);
        assert!(scene.problems()[0].contains("Faulty is not drawn") && scene.problems()[0].contains("Faulty.draw"));
    }
}

#[test]
fn a_player_is_shown_its_view_through_the_camera_of_what_it_controls() {
    let (world, ann) = with_ann();
    let scene = scene::draw(&world, &Viewer::player(&world, &ann));
    assert_eq!((classes(&scene), texts(&scene)), (vec!["Seer", "Seer", "Pawn"], vec!["8", "8", "[7, 7, false, true]"]));
    assert_eq!(Vec::from_iter(scene.objects.iter().map(|it| it.is_controlled)), [false, false, true]);

    let scene = scene::draw(&world, &Viewer { is_confined: false, ..Viewer::player(&world, &ann) });
    assert_eq!(texts(&scene), ["ann", "8", "8", "[7, 7, true, true]"]);
    assert_eq!(scene.camera, Some(Camera { center: [1.0; 2], size: [8.0; 2] }));
}

#[test]
fn a_client_never_draws_what_a_ghost_was_not_sent() {
    let oracle = Gallery::PROGRAM.schema().classes.iter().find(|class| class.name == "Oracle").unwrap();
    assert_eq!(oracle.shared, [0]);

    let admit = |login: &Login| Ok(Admission::guest(&login.name));
    let mut server = net::Server::new(gallery(0), Default::default(), [0; 16], Box::new(admit));
    let mut client = net::Client::new(Gallery::PROGRAM, Login::guest("ann"), Default::default());
    assert_eq!(scene::draw_client(&client), None);
    server.connect(ConnectionId(1), false, Duration::ZERO);
    client.connected(false, Duration::ZERO);
    for now in (1..30).map(|frame| Duration::from_secs(frame) / 30) {
        while let Some(Packet::Message(bytes)) = client.poll_packet() {
            server.receive(ConnectionId(1), &bytes, now);
        }
        server.step(now).unwrap();
        while let Some((_, Packet::Message(bytes))) = server.poll_packet() {
            client.receive(&bytes, now);
        }
        client.update(now);
    }
    let scene = scene::draw_client(&client).unwrap();
    assert_eq!((classes(&scene), texts(&scene)), (vec!["Pawn"], vec!["[7, 7, false, true]"]));
    assert_eq!((&scene.lacking[..], &scene.faults[..]), (&[("Seer", 2)][..], &[][..]));
}

#[test]
fn the_bytes_are_as_documented() {
    let mut scene = scene::draw(&gallery(0), &Viewer::default());
    let mut poster = scene.objects.remove(2);
    (poster.is_controlled, poster.shapes.start) = (true, poster.shapes.end - 2);
    let id = u64::from_str_radix(&poster.id.to_string()[1..], 16).unwrap();
    let (class, f) = (u32::from(poster.id.class()), f32::to_bits);
    scene.objects = vec![poster];
    let wanted = [
        &[2, 0, 3, f(0.0), f(0.0), f(100.0), f(0.0), 0x1020_30ff, 1][..],
        &[id as u32, (id >> 32) as u32, class + 65_536, 2],
        &[0xfffd_0101, 0x0000_ffff, f(0.5), f(7.0), f(8.0), f(1.0)],
        &[0xfffd_0205, 0xffff_ffff, f(1.0), f(0.5), f(-4.0), f(0.0), f(12.0), f(1.0), 4, u32::from_le_bytes(*b"null")],
        &[0],
    ];
    assert_eq!(scene.to_bytes(), Vec::from_iter(wanted.concat().into_iter().flat_map(u32::to_le_bytes)));
}

#[test]
fn gestures_become_the_inputs_that_some_class_receives() {
    let (mut world, ann) = with_ann();
    let (mut controls, pawn) = (Controls::new(Gallery::PROGRAM), world.controls(&ann));
    assert!(controls.is_playable() && !Controls::new(&map::PROGRAM).is_playable());
    let (mut told, is_offline) = (0, std::cell::Cell::new(false));
    let mut tell = |gestures: &[Gesture], controlled: &[Ref]| {
        let note = if is_offline.get() { Controls::defer } else { Controls::handle };
        gestures.iter().for_each(|&gesture| note(&mut controls, gesture));
        let inputs = controls.take(controlled).into_iter();
        world
            .step(&Vec::from_iter(inputs.map(|input| Input::Submit { who: ann.clone(), to: Ref::NULL, input })))
            .unwrap();
        let heard = View::<Gallery>::from_raw(&world).get::<Pawn>(pawn[0]).unwrap().heard().to_vec();
        heard[std::mem::replace(&mut told, heard.len())..].iter().map(|it| it.to_string()).collect::<Vec<_>>().join(" ")
    };
    let key = |code, is_down| Gesture::Key { code, is_down };
    // The object may still be on the course that its last player gave it.
    assert_eq!(tell(&[], &pawn), "Arrows((0, 0))");
    assert_eq!(tell(&[], &pawn), "");
    assert_eq!(tell(&[key("KeyW", true), key("KeyW", true), key("F5", true)], &pawn), "Arrows((0, -1)) KeyDown(W)");
    assert_eq!(tell(&[key("ArrowUp", true), key("KeyW", false)], &pawn), "KeyDown(Up) KeyUp(W)");
    let moves = [Gesture::Pointer { at: [9.0, 9.0] }, Gesture::Pointer { at: [f64::NAN, -0.25] }];
    assert_eq!(tell(&moves, &pawn), "PointerMove((0, -0.25))");
    let clicks = [2, 7].map(|button| Gesture::Button { button, is_down: true, at: [0.0, -0.25] });
    assert_eq!(tell(&clicks, &pawn), "PointerDown((0, -0.25), Right)");
    assert_eq!(tell(&[], &[]), "");
    assert_eq!(tell(&[], &pawn), "Arrows((0, -1)) PointerMove((0, -0.25))");
    assert_eq!(tell(&[Gesture::Blur], &pawn), "Arrows((0, 0)) KeyUp(Up)");

    assert_eq!(tell(&[key("Space", true)], &pawn), "KeyDown(Space)");
    is_offline.set(true);
    let mut gestures = [key("KeyE", true), key("KeyE", false)].repeat(200);
    gestures.extend([key("Space", false), key("KeyD", true)]);
    assert_eq!(tell(&gestures, &pawn), "Arrows((1, 0)) KeyDown(D) KeyUp(Space)");
}
